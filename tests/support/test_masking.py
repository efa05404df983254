import pytest

from agent_hooks.support.masking import mask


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
