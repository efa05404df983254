"""The project's own secrets. Every value here is made up at run time."""

import json
import os

import pytest
from sample_repo import write

from agent_hooks.project.project import Project
from agent_hooks.project.secret_values import secret_values
from made_up_keys import FORMATS, Dice, made_up

dice = Dice(0)
VALUE, OTHER = dice.mixed(32), dice.hex(40)


@pytest.fixture
def values_in(tmp_path, monkeypatch):
    root = tmp_path / "my café"
    root.mkdir()

    def values(files, cwd="", **environment):
        write(root, files)
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", {"HOME": str(tmp_path), **environment})
            return secret_values(Project(root), str(root / cwd))

    values.root = root
    return values


@pytest.mark.parametrize(
    "text",
    [
        *("API_KEY=%s", "export API_KEY='%s'", 'API_KEY = "%s" # live', "API_KEY=%s # live", "# API_KEY=%s"),
        *("\ufeffAPI_KEY=%s\r\nA=1\r\n", 'NOTE="one\ntwo"\nAPI_KEY=`%s`', 'NOTE="unclosed\nAPI_KEY=%s'),
        *(
            'API_KEY="\n%s\n"',
            "[live]\nAPI_KEY = '''%s'''",
            "live:\n  API_KEY: %s",
            '{"a\\"": 1, "b": {"API_KEY":"%s"}}',
        ),
        *("API_KEY=Bearer %s", 'SETTINGS={"API_KEY": "%s"}', "API_KEY=redis://:%s@localhost:6379/0"),
    ],
)
def test_each_way_to_write_a_pair_is_read(values_in, text):
    assert values_in({".env": text % VALUE}) == {VALUE: "API_KEY"}


@pytest.mark.parametrize(
    "name", ["SECRET_KEY_BASE", "clientSecret", "PGPASSWORD", "DB_PASS", "token2", "CACHE_PASSWORD", "GPG_PASSPHRASE"]
)
def test_a_secrets_name(values_in, name):
    assert values_in({".env": f"{name}={VALUE}"}) == {VALUE: name}


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"{name}={VALUE}"
            for name in ("COMMIT", "MONKEY", "AUTH_CLIENT_ID", "NEXT_PUBLIC_API_KEY", "CAPTCHA_SITE_KEY")
        ),
        *("SECRET=correct-horse-battery-staple", "SECRET=change-me-in-production-123", "SECRET=MyLocalDevelopment2024"),
        *(
            f"KEY=/run/keys/{OTHER}",
            f"KEY=keys/{OTHER}.pem",
            f"KEY=C:\\keys\\{OTHER}",
            f"TOKEN=https://acme.io/{OTHER}",
        ),
        *(f"KEY={dice.number(30)}", f"KEY={VALUE[:10]}", f"STRIPE_KEY=pk_live_{VALUE}", "TOKEN=${CI_JOB_TOKEN_V2_A1}"),
        *("DATABASE_URL=postgres://postgres:postgres@localhost/app", f"SUPABASE_KEY={dice.jwt(iss='a', role='anon')}"),
        f'SIGNING_KEY="{made_up("SSH_PRIVATE_KEY").value}"',
    ],
    ids=lambda line: line[:14],
)
def test_what_is_no_secret_value(values_in, line):
    assert values_in({".env": line}) == {}


@pytest.mark.parametrize("path", [".env.local", ".dev.vars", "apps/web/.env", ".streamlit/secrets.toml", "prod.env"])
def test_where_secret_files_are_looked_for(values_in, path):
    assert values_in({path: f"TOKEN={VALUE}"}) == {VALUE: "TOKEN"}


def test_examples_and_other_files_are_not_read(values_in):
    assert values_in(dict.fromkeys([".env.example", "settings.ini", "a/b/.env", ".env/x"], f"TOKEN={VALUE}")) == {}


def test_the_folders_above_the_cwd_are_looked_in(values_in):
    assert values_in({"a/b/.env": f"TOKEN={VALUE}", "a/b/c/x": ""}, cwd="a/b/c") == {VALUE: "TOKEN"}


@pytest.mark.parametrize("entry", ["ops/live/keys.yml", "/ops/live/", "ops/live/*.yml", "ops/live/**"])
def test_the_configs_secret_paths_are_read(values_in, entry):
    files = {"agent-hooks.json": json.dumps({"paths": {"secret": [entry]}}), "ops/live/keys.yml": f"token: {VALUE}"}
    assert values_in(files) == {VALUE: "token"}


def test_a_file_may_be_one_key(values_in):
    assert values_in({"config/master.key": OTHER + "\n"}) == {OTHER: "master.key"}


def test_utf_16_is_read_and_a_pipe_is_not(values_in):
    (values_in.root / ".env").write_text(f"TOKEN={VALUE}\r\n", encoding="utf-16")
    os.mkfifo(values_in.root / ".env.local")
    assert values_in({}) == {VALUE: "TOKEN"}


def test_the_environment_counts_and_so_do_the_lines_in_a_variable(values_in):
    found = values_in({}, GH_TOKEN=VALUE, DOTENV=f"A=1\nAPP_SECRET={OTHER}\n", PWD=f"/{VALUE}", BUILD=dice.hex(40))
    assert found == {VALUE: "GH_TOKEN", OTHER: "APP_SECRET"}


def test_real_formats_are_secret_values(values_in):
    keys = [made_up(name) for name in FORMATS if name.endswith(("_TOKEN", "_API_KEY", "_SECRET"))]
    found = values_in({".env": "".join(f"{key.name}={key.value}\n" for key in keys)})
    assert found == {key.value: key.name for key in keys}


@pytest.mark.parametrize("seed", range(10))
def test_any_file_can_be_read(values_in, seed):
    dice = Dice(seed)
    pieces = [*"\"'`=:#{}\\\n\r\t @/$é", "KEY", "KEY=", "://", "export ", VALUE]
    for _ in range(30):
        text = "".join(dice.choices(pieces, k=60))
        assert all(len(value) >= 8 for value in values_in({".env": text}))
        assert values_in({".env": f"TOKEN={OTHER}\n{text}"})[OTHER] == "TOKEN"


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name}={VALUE}" for name in ("AUTH_TENANT", "TOKEN_MINT", "SONAR_PROJECT_KEY", "REACT_APP_MAPS_KEY")),
        *(f"USDC_TOKEN=0x{OTHER}", "TOKEN_EXPIRES_AT=2026-12-01T10:00:00Z", "KEY_VAULT=kv-prd-weu-001-x7k2"),
        *("S3_KEY_PREFIX=uploads/2024/v2/a8f3k2", "SSH_KEY=id_ed25519_work2024"),
    ],
    ids=lambda line: line.partition("=")[0],
)
def test_a_setting_with_a_secrets_word_in_its_name(values_in, line):
    assert values_in({".env": line}) == {}
