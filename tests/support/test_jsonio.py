import json

import pytest

from agent_hooks.support import jsonio


def test_json_agrees_with_the_standard_library():
    value = {"a": [1, -2.5, None, True, 'é\n\x1b"\\\ud800'], "": {}}
    assert json.loads(jsonio.dumps(value)) == jsonio.loads(json.dumps(value)) == value
    assert jsonio.dumps(value, only_ascii=False) == json.dumps(value, ensure_ascii=False)
    for text in ("", "{", "{} x", '{"a": }', "'a'"):
        with pytest.raises(json.JSONDecodeError):
            jsonio.loads(text)


def test_json_is_read_on_a_python_whose_scanner_wants_another_setting(monkeypatch):
    monkeypatch.delattr(jsonio._Settings, "parse_int")
    assert jsonio.loads('{"a": [1]}') == {"a": [1]}
    assert jsonio.loads('{"a": 1, "a": 2}', list) == [("a", 1), ("a", 2)]
