import hashlib
import sys

import pytest

from agent_hooks.support.records import digest


@pytest.mark.parametrize("has_own_sha256", [True, False])
def test_a_digest_is_the_one_that_stored_files_are_named_by(monkeypatch, has_own_sha256):
    for module in () if has_own_sha256 else ("_sha2", "_sha256"):
        monkeypatch.setitem(sys.modules, module, None)
    assert digest("abc") == "ba7816bf8f01cfea4141"
    assert digest("é\ud800") == hashlib.sha256("é\\ud800".encode()).hexdigest()[:20]
