import shlex

import pytest

from agent_hooks.support.shell_words import joined


@pytest.mark.parametrize("word", ["src/a_b-1.py", "", "a b", "it's", "é", "$HOME", "~", "a\n", "*", "a=b"])
def test_words_are_quoted_as_by_the_standard_library(word):
    assert joined("undo", word) == shlex.join(["undo", word])
