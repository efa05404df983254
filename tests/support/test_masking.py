import random
import re
from functools import cache

import pytest

from agent_hooks.support import masking
from agent_hooks.support.masking import mask, printable


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'total'",
        "assert token == 3",
        "tests/test_key.py::test_token",
        "monkey=1",
        "ASIA_PACIFIC_SOUTHEAST_2",
        "re_compile_v2_patterns secret_key_v2_rotation",
        "rsync -a host:/path .",
        "docker run -u 1000:1000 x",
        "pip install sk-learn-extras-pkg",
    ],
)
def test_masking_leaves_ordinary_output_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "form",
    [
        *("PRIVATEKEY=%s", "SECRETKEY=%s", "DBPASS=%s", "PASSWORD1=%s", "API_KEY_2=%s", "apiKey: %s"),
        *('{"password" : "%s"}', "'token' => '%s'", "Authorization: Bearer %s", "Cookie: a=%s"),
        *("postgres://me@corp.com:%s@db", "redis://:%s@db", "https://example.com/a?sig=%s"),
        *("twine upload -p %s", "docker login -p %s", "mysql -u root -p%s", "curl -u me:%s example.com"),
        *("tool --api-key %s", "pdm publish -P %s", "unzip -P %s a.zip", "gh secret set A --body %s"),
        *("npm config set //host/:_authToken %s", "redis-cli -a %s ping", "https://hooks.slack.com/services/%s"),
    ],
)
def test_a_secret_is_masked_by_what_stands_around_it(form):
    secret = "hunter" + "2" * 3
    assert secret not in mask(form % secret)


_PIECES = [
    *"key Key API_KEY DBPASS _pwd token ſecret password credentıal _auth _x 12 -- --user --auth -u -a -p -P -b".split(),
    *"set mysql mariadb sshpass redis-cli login mongosh twine sqlcmd bcp unzip".split(),
    *":// https:// @ ?sig= &signature= Authorization Cookie Bearer".split(),
    *"api.telegram.org/bot hooks.slack.com/ .atlasv1. /API/webhooks/ /IncomingWebhook/".split(),
    *("secret set", "uv publish", "pdm publish", "-----BEGIN " + "PRIVATE KEY-----", "eyJ" + "a" * 8, "b" * 16),
]
_JOINTS = [*"   =:\"'\\\n\t.", "", "", " => ", '\\": ']


@pytest.mark.parametrize("row", range(len(masking._BY_CONTEXT)))
def test_the_plain_test_before_a_pattern_passes_all_that_the_pattern_matches(row):
    may_match, pattern = masking._BY_CONTEXT[row]
    matched = list(filter(re.compile(pattern).search, jumbles()))
    assert matched
    assert [text for text in matched if not may_match(masking._folded(text))] == []


@cache
def jumbles():
    dice = random.Random(0)
    texts = ["".join(dice.choice(_PIECES) + dice.choice(_JOINTS) for _ in range(4)) for _ in range(60_000)]
    return [*texts, "https://" + "b" * 16 + "@", "://a:b@"]


@pytest.mark.parametrize(("name", "is_masked"), [("DB_PWD", True), ("apiKey", True), ("PWD", False), ("MONKEY", False)])
def test_a_variables_value_is_masked_by_its_name(monkeypatch, name, is_masked):
    monkeypatch.setenv(name, "open-sesame")
    assert mask("say open-sesame") == ("say ***" if is_masked else "say open-sesame")


def test_only_controls_and_escapes_are_unprintable():
    assert printable("é\t\u00a0b\n") == "é\t\u00a0b\n"
    assert printable("\x1b[31ma\r\n\0\u202e\ud800") == "a\n???"
