"""The credential detector. Every key here is made up, and put together at run time."""

import json
import subprocess
import sys

import pytest
from sample_repo import REPO

from agent_hooks.support.credentials import find, forms, matching
from agent_hooks.support.masking import mask
from made_up_keys import CONTEXTS, FORMATS, Dice, made_up

# These look like any hash or id, so only their name tells them.
SHAPELESS = {"AWS_SECRET_ACCESS_KEY", "CLOUDFLARE_API_TOKEN", "DD_API_KEY", "HEROKU_API_KEY", "TWILIO_AUTH_TOKEN"}
KNOWN = [name for name in FORMATS if name != "SESSION_JWT"]
SHAPED = [name for name in KNOWN if name not in SHAPELESS]
PRIVATE_KEYS = [name for name in FORMATS if "\n" in made_up(name).value]
TOKEN = made_up("GITHUB_TOKEN").value
BEGIN, END = "-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----"
dice = Dice(0)


def without_credentials(text, values=None):
    for found in reversed(find(text, values)):
        text = text[: found.start] + "#" + text[found.end :]
    return text


def shows(text, secret):
    """Whether any 12 characters in a row of the secret are there."""
    lines = [line for line in secret.splitlines() if not line.startswith("-----")]
    return any(
        line[at : at + 12] in text for line in lines for at in range(min(8, len(line) - 12), len(line) - 11) if at >= 0
    )


@pytest.mark.parametrize("name", KNOWN)
def test_all_of_a_key_is_found_and_masked_in_each_context(name):
    for file, around in CONTEXTS.items():
        key = made_up(name, file)
        if file == "client.js" and name in SHAPELESS:
            assert find(around(key)) == []
            continue
        assert shows(around(key), key.secret)
        assert len(find(around(key))) == 1, file
        assert not shows(without_credentials(around(key)), key.secret), file
        assert not shows(mask(around(key)), key.secret), file


def test_hardly_any_random_key_is_taken_for_a_placeholder():
    keys = [made_up(name, seed) for name in KNOWN if name not in PRIVATE_KEYS for seed in range(100)]
    missed = [key.name for key in keys if not find(f"{key.name}={key.value}")]
    assert len(missed) <= len(keys) / 500, missed


@pytest.mark.parametrize(
    "around",
    [
        *("%s", "+%s", "-%s", "a\\n%s\\n", "\x1b[01;31m%s\x1b[0m", "\x1b[m\x1b[K%s", "a%%3D%s", "${A:-%s}"),
        *("é😀 %s。", "\ufeff%s\r\n", "See below.%s.", "`%s`", "_%s", "[%s]", "a;%s", "\ud800%s"),
    ],
)
@pytest.mark.parametrize("name", ["GITHUB_TOKEN", "SENDGRID_API_KEY", "AWS_ACCESS_KEY_ID"])
def test_the_span_is_the_token_whatever_touches_it(name, around):
    token = made_up(name).value
    text = around % token
    assert [(text[found.start : found.end], found.value) for found in find(text)] == [(token, token)]


@pytest.mark.parametrize("name", PRIVATE_KEYS)
@pytest.mark.parametrize(
    "line",
    ["+{text}\n", "{number:6}\t{text}\n", "{number:6}→{text}\r\n", "deploy/keys/prod.pem:{number}:{text}\n"]
    + ['    "{text}\\n" +\n', "{text}\\\\n", "{text} ", "# {text}\n"],
)
def test_a_private_key_is_one_span_from_header_to_footer(name, line):
    lines = made_up(name).value.splitlines()
    text = "".join(line.format(number=number, text=text) for number, text in enumerate(["a", *lines, "b"]))
    (found,) = find(text)
    assert found.value.startswith(lines[0]) and found.value.endswith(lines[-1])


def test_a_private_key_that_is_cut_short_is_found_at_either_end():
    lines = made_up("RSA_PRIVATE_KEY").value.splitlines()
    for part in (lines[:5], lines[-5:]):
        assert without_credentials("before\n" + "\n".join(part) + "\nafter") == "before\n#\nafter"


def test_a_certificate_beside_a_private_key_stays():
    key = made_up("RSA_PRIVATE_KEY").value
    certificate = key.replace("RSA PRIVATE KEY", "CERTIFICATE")
    assert without_credentials(f"{certificate}\n{key}\n{certificate}\n{key}") == f"{certificate}\n#\n{certificate}\n#"


def test_json_may_escape_a_private_keys_slashes():
    text = json.dumps({"private_key": made_up("SERVICE_ACCOUNT_KEY").value}).replace("/", "\\/")
    assert without_credentials(text) == '{"private_key": "#"}'


def test_an_aws_secret_is_known_by_the_id_before_it():
    row = f"deploy,{made_up('AWS_ACCESS_KEY_ID').value},{made_up('AWS_SECRET_ACCESS_KEY').value},{dice.hex(8)}"
    assert [found.label for found in find(row)] == ["AWS access key", "AWS secret key"]


@pytest.mark.parametrize(
    ("text", "password"),
    [
        ("mysql://shop:%s@db.acme.io/shop", "Winter" + "2031!"),
        ("postgres://me@corp.com:%s@db.acme.io/shop", "q7@" + dice.mixed(9)),
        ("mysql://shop:%s@db.acme.io/shop", dice.mixed(6) + "%40" + dice.mixed(6)),
        ("postgres://app:%s@localhost/shop", dice.mixed(24)),
        ("jdbc:postgresql://db.acme.io/shop?user=app&password=%s&ssl=true", dice.mixed(12)),
        ("host=db.acme.io user=app password=%s dbname=shop", dice.mixed(12)),
        ("Driver=x;Server=db.acme.io;Uid=app;Pwd=%s;", dice.mixed(12)),
    ],
)
def test_of_a_connection_string_only_the_password_is_the_credential(text, password):
    assert [found.value for found in find(text % password)] == [password]
    in_a_lock_file = '  "@scope/name": "^1.0.0",\n' * 100 + text % password
    assert [found.value for found in find(in_a_lock_file)] == [password]


LOOK_ALIKES = [
    *("AKIA" + "IOSFODNN7" + "EXAMPLE", "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY"),
    *("gh" + "p_" + body for body in ("x" * 36, "A1" * 18, "1234567890abcdef" * 2 + "1234", "a1B2c3" + dice.mixed(30))),
    *(
        "sk-" + "ant-api03-your-key-goes-" + "here-" * 8,
        "sk_" + "test_" + dice.mixed(24),
        "pk_" + "live_" + dice.mixed(99),
    ),
    *("hf_" + "AutoModelForSequenceClassification", "sk-" + "learnIsTheLibraryForMachineLearningModels"),
    *("ASIA" + "PACIFICSOUTHEAST", "re_" + "compiled_patternsForAllTheMessage", "npm_config_registry_of_the_company"),
    *(dice.hex(32), dice.hex(40), dice.hex(64), dice.uuid(), f'"integrity": "sha512-{dice.base64(64)}"'),
    *(f"{dice.base64(30)}/{made_up('AWS_ACCESS_KEY_ID').value}+{dice.base64(30)}", f"{dice.hex(32)}-us-east-1"),
    *(
        "postgres://postgres:postgres@localhost/app",
        "mysql://root:rootroot1@db:3306",
        "amqp://user:password@mq.acme.io",
    ),
    *(f"postgres://app:{slot}@db.acme.io" for slot in ("${DB_PW_2}", "$DB_PW_V2", "{settings.pw2}", "%(db_pw_2)s")),
    *("https://user:hunter2024@example.com", "https://acme.io:8443/a/b@2.0.0", "git@github.com:acme/shop.git"),
    *(
        "connect(host=self.host, password=settings.PW2)",
        "Server=db.acme.io;Password={0};",
        "Server=.;Password=Dev2024!x",
    ),
    *(BEGIN, f"{BEGIN}\n...\n{END}", f"{BEGIN}\n{dice.base64(48)}\n...\n{END}", f"{BEGIN}\n{'A' * 64}\n{END}"),
    f'if text.startswith("{BEGIN}") and text.endswith("{END}"):',
    made_up("RSA_PRIVATE_KEY").value.replace("PRIVATE", "PUBLIC"),
    "redis://app:v2-{keys[0]}@cache.acme.io",
    *("https://me:my%20p%40ss%2Fphrase@acme.io", "mongodb://a.acme.io:27017,me:mine@b.acme.io"),
    *(dice.jwt(iss="supabase", role="anon"), dice.jwt(iss="supabase-demo", role="service_role"), dice.jwt(sub="1")),
    "https://hooks.slack.com/" + "services/T00000000/B00000000/" + "X" * 24,
    *("aws_secret_access_key = credentials.frozen.secret_access_key", f"cache_key = {dice.hex(32)}"),
]


@pytest.mark.parametrize("text", LOOK_ALIKES, ids=range(len(LOOK_ALIKES)))
def test_a_look_alike_is_no_credential(text):
    assert find(text) == []


@pytest.mark.parametrize("name", KNOWN)
def test_a_key_is_found_once_wherever_a_long_text_is_parted(monkeypatch, name):
    key = made_up(name)
    text = "é " * 1500 + CONTEXTS["app.env"](key) + "é " * 1500
    whole = [(found.start, found.value, found.label) for found in find(text)]
    assert len(whole) == 1
    for part in range(3000, 3000 + len(name) + 120, 3):
        monkeypatch.setattr(sys.modules[f"{find.__module__}.sightings"], "_PART", part)
        assert [(found.start, found.value, found.label) for found in find(text)] == whole


def test_blobs_and_hashes_hold_none():
    dice = Dice(1)
    hashes = "\n".join(f"{dice.hex(64)} {dice.uuid()} {dice.url_safe(43)}" for _ in range(3000))
    assert find(dice.base64(2_000_000)) == find(hashes) == []


def test_a_known_value_is_found_each_time_under_its_name():
    value = dice.hex(32)
    found = find(f"a{value}b {TOKEN} {value}", {value: "SESSION_SECRET", "": "EMPTY"})
    assert [(each.label, each.by_value) for each in found] == [
        ("SESSION_SECRET", True),
        ("GitHub token", False),
        ("SESSION_SECRET", True),
    ]
    assert [each.label for each in find(TOKEN, {TOKEN: "GH_TOKEN"})] == ["GH_TOKEN"]
    assert value not in repr(found)


def test_values_that_overlap_leave_nothing_to_show():
    value = dice.mixed(40)
    assert without_credentials(f"<{value}>", {value[:30]: "A", value[10:]: "B", value[12:20]: "C"}) == "<#>"


def test_every_pattern_compiles():
    rows = [(form.label, form.pattern) for group in forms.BY_PREFIX.values() for _, form in group]
    rows += [(label, pattern) for label, _, pattern in (*forms.AFTER_A_NAME, *forms.AFTER_A_MARKER)]
    assert len({label for label, pattern in rows if matching._compiled(pattern)}) >= 50


def test_ordinary_text_loads_no_re():
    code = (
        "import sys; from agent_hooks.support.credentials import find; import agent_hooks.project.secret_values;"
        "print(find('git clone https://me@acme.io/a.git; api_key = read_the_key_from_settings()'), 're' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-SE", "-c", code], cwd=REPO / "hooks", capture_output=True, text=True)
    assert done.stdout == "[] False\n", done.stderr


PIECES = [
    *(prefix for group in forms.BY_PREFIX.values() for prefix, _ in group),
    *(marker for _, marker, _ in forms.AFTER_A_MARKER),
    "8Q~",
    "-us",
    *[BEGIN, END, "://", "@", "password=", "host=", "aws_secret_key", *" \n\\.%[;:/+-_=\"'é\0😀"] * 6,
]


def clutter(dice, count):
    return "".join(dice.choice([dice.choice(PIECES), dice.mixed(dice.randrange(50))]) for _ in range(count))


@pytest.mark.parametrize("seed", range(20))
def test_in_any_text_spans_are_true_in_order_and_apart(seed):
    dice = Dice(seed)
    for _ in range(50):
        keys = [made_up(dice.choice(SHAPED), dice.random()).value for _ in range(dice.randrange(3))]
        text = clutter(dice, 9) + "".join(key[: dice.randrange(2 * len(key))] + clutter(dice, 9) for key in keys)
        found = find(text)
        assert all(each.value and each.value == text[each.start : each.end] for each in found)
        assert all(first.end <= second.start for first, second in zip(found, found[1:]))


@pytest.mark.parametrize("seed", range(20))
def test_clutter_on_other_lines_hides_no_key(seed):
    dice = Dice(seed)
    for name in dice.sample(SHAPED, 20):
        key = made_up(name)
        assert not shows(without_credentials(f"{clutter(dice, 20)}\n{key.value}\n{clutter(dice, 20)}"), key.secret)


@pytest.mark.parametrize("piece", [BEGIN, END, "://a:", "://a:bcdefghi@", "eyJ", "a.", "@", "host= password=", "AKIA "])
def test_repeated_clues_hold_nothing(piece):
    """At this size, a scan in quadratic time would not end."""
    assert find(piece * (500_000 // len(piece))) == []
