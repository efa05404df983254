"""The table of programs names its functions in strings, which no linter follows."""

import ast
import importlib
import inspect
from collections import Counter

import pytest

from agent_hooks.analysis import programs
from agent_hooks.analysis.programs import readers, wrappers


def written_rows(module, name):
    """From the source, since a dict keeps only the last of two equal keys."""
    assignments = (node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.Assign))
    [table] = [node.value for node in assignments if ast.unparse(node.targets[0]) == name]
    return [(key.value, value) for key, value in zip(table.keys, table.values)]


ROWS = [(handler, ast.literal_eval(names).split()) for handler, names in written_rows(programs, "_HANDLERS")]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


@pytest.mark.parametrize(("handler", "names"), ROWS, ids=[handler for handler, _ in ROWS])
def test_every_program_resolves_to_the_function_that_its_row_names(handler, names):
    module, name = handler.split(".")
    function = getattr(importlib.import_module(f"{programs.__name__}.{module}"), name)
    assert inspect.signature(function).bind("a call").arguments.keys() == {"call"}
    assert {programs.look_up(programs.usual_name(program)) for program in names} == {function}


def test_no_function_has_two_rows():
    assert repeated(handler for handler, _ in ROWS) == []


def test_no_program_is_listed_twice_in_one_table_or_across_them():
    handled = [name for _, names in ROWS for name in names]
    reading = [name for names, _ in written_rows(readers, "_ROWS") for name in names.split()]
    wrapping = [name for names, _ in written_rows(wrappers, "_ROWS") for name in names.split(", ")]
    assert repeated(handled + reading + wrapping) == []


def test_no_reader_is_hidden_by_a_row_of_the_main_table():
    assert {programs.look_up(name) for name in readers.READERS} == {readers.read_files}


@pytest.mark.parametrize(
    ("spelling", "program"), [("python3.12", "python"), ("sqlite3", "sqlite"), ("mkfs.ext4", "mkfs"), ("grm", "rm")]
)
def test_a_version_or_a_gnu_prefix_names_the_same_program(spelling, program):
    assert programs.look_up(programs.usual_name(spelling)) is programs.look_up(program)


def test_programs_outside_the_table_resolve_too():
    assert programs.look_up("unheard-of") is wrappers.unwrap
    assert programs.look_up("with-vault", wrappers=["with-vault"]) is wrappers.own_wrapper
