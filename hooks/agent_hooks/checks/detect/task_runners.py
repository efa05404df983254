"""just, Task and Make: their recipes serve where no ecosystem has tests."""

from __future__ import annotations

from .. import recipes
from ..folder import Folder
from .ecosystem import LINT, TESTS, TYPES, Candidate, first_that_is_fit

_RECIPES = {
    TESTS: ("test", "tests", "test-unit", "test:unit", "check"),
    TYPES: ("typecheck", "type-check"),
    LINT: ("lint",),
}


def candidates(root: Folder) -> list[Candidate]:
    declared = [
        (runner, name)
        for runner in ("just", "task", "make")
        for recipe in recipes.READERS[runner](root)
        for name in recipe.names
        if not recipe.needs_arguments
    ]
    found = []
    for kind, names in _RECIPES.items():
        commands = [f"{runner} {name}" for name in names for runner, recipe in declared if recipe == name]
        found += first_that_is_fit([Candidate(kind, command, command) for command in commands])
    return found
