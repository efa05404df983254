import pytest
from sample_repo import REPO

from agent_hooks.support.toml import values_in

DOCUMENTS = [
    ("", {}),
    ('a = "b"\nc=true\n  d-e_1 = false', {("a",): "b", ("c",): True, ("d-e_1",): False}),
    ("a = \"\"\nb = ''\nc = 'true'", {("a",): "", ("b",): "", ("c",): "true"}),
    (r'a = "\"b\" \\ \t \u00e9 ü"', {("a",): '"b" \\ \t é ü'}),
    (r"""a = 'C:\new "b"'""", {("a",): 'C:\\new "b"'}),
    ("a = \"'b'\"", {("a",): "'b'"}),
    ('a = "b # c" # d = "e"\n# [f]\n# it\'s\ng = true', {("a",): "b # c", ("g",): True}),
    ("a = \"b = 'c' } [d]\"", {("a",): "b = 'c' } [d]"}),
    ("a = []\nb = [\"c\", 'd,]']", {("a",): [], ("b",): ["c", "d,]"]}),
    ('a = [\n  "b", # "c" ]\n  "#d",\n]', {("a",): ["b", "#d"]}),
    ("a = true\n[b]\na = false\n[ c . d ] # note\na = true", {("a",): True, ("b", "a"): False, ("c", "d", "a"): True}),
    ('[projects."/a/b.c d"]\ntrust = "yes"', {("projects", "/a/b.c d", "trust"): "yes"}),
    ("[a.'b]:0']\n\"c=d\" = true", {("a", "b]:0", "c=d"): True}),
    ("[a]\nb . c = true", {("a", "b", "c"): True}),
    (
        'a = { b = "c", d = { e = true }, f = [] }\ng = true',
        {("a", "b"): "c", ("a", "d", "e"): True, ("a", "f"): [], ("g",): True},
    ),
    ("[a]\nb = {}\nc = true", {("a", "c"): True}),
    ("[a]\r\nb = true\r\nc = [\r\n'd'\r\n]\r\n", {("a", "b"): True, ("a", "c"): ["d"]}),
    ("a = 1\nb = 1.5\nc = 2020-01-01\nd = [1, 2]\ne = true", {("e",): True}),
]


def read(tmp_path, text):
    (tmp_path / "config.toml").write_bytes(text.encode())
    return values_in(str(tmp_path / "config.toml"))


def flattened(table, above=()):
    """The strings, booleans and lists of strings."""
    values = {}
    for name, value in table.items():
        if isinstance(value, dict):
            values.update(flattened(value, (*above, name)))
        elif isinstance(value, (str, bool)) or (isinstance(value, list) and all(isinstance(v, str) for v in value)):
            values[(*above, name)] = value
    return values


@pytest.mark.parametrize(("text", "values"), DOCUMENTS)
def test_strings_booleans_and_lists_of_strings_are_read_under_their_full_keys(tmp_path, text, values):
    assert read(tmp_path, text) == values


@pytest.mark.parametrize(
    "text", [*(text for text, _ in DOCUMENTS), pytest.param((REPO / "pyproject.toml").read_text(), id="pyproject")]
)
def test_it_agrees_with_tomllib(tmp_path, text):
    tomllib = pytest.importorskip("tomllib", reason="this Python has no tomllib")
    assert read(tmp_path, text) == flattened(tomllib.loads(text))


@pytest.mark.parametrize(
    "other",
    [
        'a = """\n[b]\nkey = false\n"""',
        "a = '''\n[b]\nkey = false\n'''",
        "a = [{ key = false }, { b = { key = false } }]",
    ],
)
def test_a_value_that_is_not_read_leaves_its_neighbours_alone(tmp_path, other):
    values = read(tmp_path, f"[table]\nkey = true\n{other}\nlast = true")
    assert (values[("table", "key")], values[("table", "last")]) == (True, True)
    assert ("b", "key") not in values


def test_an_array_of_tables_ends_the_table_before_it(tmp_path):
    assert read(tmp_path, "[a]\nkey = true\n[[b]]\nkey = false")[("a", "key")] is True


def test_a_missing_file_and_a_folder_have_no_values(tmp_path):
    assert values_in(str(tmp_path / "missing.toml")) == values_in(str(tmp_path)) == {}


def test_a_byte_order_mark_is_skipped(tmp_path):
    assert read(tmp_path, "\ufeff[a]\nb = true") == {("a", "b"): True}


def test_a_damaged_file_gives_what_can_be_read(tmp_path):
    (tmp_path / "config.toml").write_bytes(b'a = "unclosed\n}}\n\xff\xfe\n= =\nb = true\n')
    assert values_in(str(tmp_path / "config.toml")) == {("b",): True}
