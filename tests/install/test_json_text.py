import json
from itertools import product

import pytest

from agent_hooks.install.json_text import comments_in, rewritten
from agent_hooks.support.jsonio import without_comments

COMMENTED = """\
// above
{
    // before a
    "a" : 1.0, // beside a
    "list": [ /* first */ "x",
        "y" // beside y
    ],

    "table": {"url": "http://b/*c*/", /* within */ "d": "\\u00e9"}
    // last
}
/* below */
"""
LAYOUTS = {
    "commented": COMMENTED,
    "CRLF": COMMENTED.replace("\n", "\r\n"),
    "one line": '{"a":1,"list":["x","y"],"table":{"d":null}}',
    "tabs": '{\n\t"a": 1,\n\t"list": [\n\t\t"x",\n\t\t"y"\n\t],\n\t"table": {}\n}\n',
    "commas first": '{ "a": 1 // one\n, "list": [ "x" // two\n  , "y" ]\n, "table": { // three\n  }\n}',
}
EDITS = {
    "add a key": lambda value: value.update(new={"b": [1]}),
    "add a key within": lambda value: value["table"].update(new=True),
    "change a value": lambda value: value.update(a="é"),
    "remove the first key": lambda value: value.pop("a"),
    "remove a middle key": lambda value: value.pop("list"),
    "remove the last key": lambda value: value.pop("table"),
    "remove every key": lambda value: value.clear(),
    "replace the last key": lambda value: value.update(new=value.pop("table")),
    "append an item": lambda value: value["list"].append("z"),
    "insert an item first": lambda value: value["list"].insert(0, "z"),
    "insert an item between": lambda value: value["list"].insert(1, "z"),
    "remove the first item": lambda value: value["list"].pop(0),
    "remove the last item": lambda value: value["list"].pop(),
    "remove every item": lambda value: value["list"].clear(),
    "reverse the items": lambda value: value["list"].reverse(),
}


def value_of(text):
    return json.loads(without_comments(text))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_value_changes_no_byte(layout):
    assert rewritten(LAYOUTS[layout], value_of(LAYOUTS[layout])) == LAYOUTS[layout]


@pytest.mark.parametrize(("layout", "edit"), list(product(LAYOUTS, EDITS)))
def test_an_edit_gives_the_new_value_and_keeps_comments_and_line_ends(layout, edit):
    text = LAYOUTS[layout]
    value = value_of(text)
    EDITS[edit](value)
    result = rewritten(text, value)
    assert value_of(result) == value
    assert comments_in(result) == comments_in(text)
    assert result.count("\r\n") == (result.count("\n") if layout == "CRLF" else 0)


def test_a_changed_value_leaves_every_other_byte():
    value = value_of(COMMENTED)
    value["table"]["url"] = "ü"
    assert rewritten(COMMENTED, value) == COMMENTED.replace("http://b/*c*/", "ü")


@pytest.mark.parametrize("indent", ["  ", "    ", "\t"])
@pytest.mark.parametrize("edit", EDITS)
def test_regular_indentation_stays_regular(indent, edit):
    value = {"a": 1, "list": ["x", "y"], "table": {}}
    text = json.dumps(value, indent=indent) + "\n"
    EDITS[edit](value)
    assert rewritten(text, value) == json.dumps(value, indent=indent, ensure_ascii=False) + "\n"


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("", {"a": 1}, '{\n  "a": 1\n}\n'),
        ("{}", {"a": 1}, '{\n  "a": 1\n}'),
        ("// note\n", {"a": 1}, '// note\n{\n  "a": 1\n}\n'),
        ("// note", {"a": 1}, '// note\n{\n  "a": 1\n}\n'),
        ('{"b": 1, "a": 2}', {"a": 3, "b": 1}, '{"b": 1, "a": 3}'),
        ('{\n  "a": 1 // note\n}', {"a": 1, "b": 2}, '{\n  "a": 1, // note\n  "b": 2\n}'),
        ('{\n  "a": 1, // note\n  "b": 2\n}', {"a": 1}, '{\n  "a": 1 // note\n}'),
        ('[\n  {"a":1},\n  {"b" : 2}\n]', [{"b": 2}], '[\n  {"b" : 2}\n]'),
    ],
)
def test_the_exact_text_after_an_edit(text, value, expected):
    assert rewritten(text, value) == expected


@pytest.mark.parametrize("layout", ["commented", "CRLF", "tabs"])
def test_adding_a_key_and_removing_it_restores_the_text(layout):
    text = LAYOUTS[layout]
    assert rewritten(rewritten(text, {**value_of(text), "new": [1]}), value_of(text)) == text


def test_comment_marks_in_strings_are_no_comments():
    text = '{"a": "// no \\" /* no */", "b\\\\": 1} // one "x\r\n/* two\n// lines */'
    assert comments_in(text) == ['// one "x', "/* two\n// lines */"]
