import pytest

from agent_hooks.support.masking import mask


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'total'",
        "assert token == 3",
        "tests/test_key.py::test_token",
        "monkey=1",
        "rsync -a host:/path .",
        "docker run -u 1000:1000 x",
        "pip install sk-learn-extras-pkg",
    ],
)
def test_masking_leaves_ordinary_output_alone(text):
    assert mask(text) == text
