"""just, Task and Make: their recipes serve where no ecosystem has tests."""

from __future__ import annotations

from ...support.errors import LimitError
from .. import recipes
from ..folder import Folder
from .ecosystem import LINT, TESTS, TYPES, Candidate, with_fallbacks

_RECIPES = {
    TESTS: ("test", "tests", "test-unit", "test:unit", "check"),
    TYPES: ("typecheck", "type-check"),
    LINT: ("lint",),
}


def candidates(root: Folder) -> list[Candidate]:
    declared = [(runner, name) for runner in ("just", "task", "make") for name in _callable_names(runner, root)]
    found = []
    for kind, names in _RECIPES.items():
        commands = [f"{runner} {name}" for name in names for runner, recipe in declared if recipe == name]
        found += with_fallbacks([Candidate(kind, command, command) for command in commands])
    return found


def _callable_names(runner: str, root: Folder) -> list[str]:
    try:
        declared = recipes.READERS[runner](root)
    except LimitError:
        return []  # a recipe that cannot be read is not known to be only a check
    return [name for recipe in declared if not recipe.needs_arguments for name in recipe.names]
