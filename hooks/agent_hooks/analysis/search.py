"""The files that a `find` expression picks, looked up on disk only when something would change them."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN
from ..support.git_files import top_level
from ..support.globs import wildcard
from ..support.paths import home, real, within
from .options import is_count
from .targets import effect_on
from .three_valued import opposite
from .traces import FileNames, sources_of, standing_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..model.effects import PathEffect
    from .call import Call

ANY_DEPTH = 1000
EXECUTES = ("-exec", "-execdir", "-ok", "-okdir")
_NAME_TESTS = ("-name", "-iname")
_PATH_TESTS = ("-path", "-ipath", "-wholename")
_NEUTRAL = {"-depth", "-d", "-xdev", "-x", "-mount", "-follow", "-maxdepth", "-mindepth", "-regextype", "-true"}
_OUTPUTS = {"-print", "-print0", "-printf", "-ls"}
_ALWAYS_TRUE = {*_NEUTRAL, *_OUTPUTS, *EXECUTES, "-prune", "-delete"}


class Term:
    """A test or an action, or the operator "and", "or" or "not" over other terms."""

    def __init__(self, name: str, args: list[str] | None = None, terms: list[Term] | None = None) -> None:
        self.name, self.args, self.terms = name, args or [], terms or []

    def leaves(self, with_negated: bool = True) -> list[Term]:
        if self.name == "not" and not with_negated:
            return []
        return [leaf for term in self.terms for leaf in term.leaves(with_negated)] if self.terms else [self]

    def evaluate(self, path: str, is_folder: bool) -> tuple[bool | None, list[Term]]:
        """Whether it holds, and the actions that it reaches. None where that depends on a file's age or the like."""
        if self.name == "not":
            holds, reached = self.terms[0].evaluate(path, is_folder)
            return opposite(holds), reached
        if self.name in ("and", "or"):
            return self._evaluate_all(path, is_folder, deciding=self.name == "or")
        if self.name in _ALWAYS_TRUE:
            return True, [self]
        return self._test(path, is_folder), []

    def _evaluate_all(self, path: str, is_folder: bool, deciding: bool) -> tuple[bool | None, list[Term]]:
        """Stops at the first `deciding` result: True for "or", and False for "and"."""
        all_reached, is_unsure = [], False
        for term in self.terms:
            holds, reached = term.evaluate(path, is_folder)
            all_reached += reached
            if holds is deciding:
                return deciding, all_reached
            is_unsure |= holds is None
        return None if is_unsure else not deciding, all_reached

    def _test(self, path: str, is_folder: bool) -> bool | None:
        if self.name in _NAME_TESTS + _PATH_TESTS and self.args and UNKNOWN not in self.args[0]:
            pattern, text = self.args[0], os.path.basename(path) if self.name in _NAME_TESTS else path
            return wildcard(pattern.lower(), text.lower()) if self.name.startswith("-i") else wildcard(pattern, text)
        if self.name == "-regex" and self.args:
            return regex_fits(self.args[0], path)
        if self.name == "-type":
            return self.args == ["d" if is_folder else "f"]
        if self.name in ("-empty", "-false") or (self.name, self.args) == ("-size", ["0"]):
            return False  # an empty file or folder holds nothing to lose
        return None


class Match:
    def __init__(self, printed: str, path: str, recursive: bool) -> None:
        self.printed = printed  # as `find` would print it
        self.path = path
        self.recursive = recursive


class Search(FileNames):
    """The files on which one action of a `find` is carried out."""

    def __init__(self, call: Call, roots: list[str], expression: Term, action: Term) -> None:
        self._call = call
        self._roots = {str(root): call.path(root) for root in roots}  # as written, and in full
        self._expression = expression
        self._action = action
        with_a_value = [leaf for leaf in expression.leaves() if len(leaf.args) == 1]
        numbers = {leaf.name: int(leaf.args[0]) for leaf in with_a_value if is_count(leaf.args[0])}
        self._shallowest = numbers.get("-mindepth", 0)
        self._deepest = numbers.get("-maxdepth", ANY_DEPTH)

    def filtered(self, pattern: str, extended: bool, inverted: bool) -> Search:
        test = Term("-regex", [f".*(?:{pattern if extended else as_extended(pattern)}).*"])
        expression = Term("and", terms=[Term("not", terms=[test]) if inverted else test, self._expression])
        return Search(self._call, list(self._roots), expression, self._action)

    def affect_matches(self, call: Call, kind: type[PathEffect], text: str, recursive: bool) -> None:
        markers = [at for at, source in sources_of(text).items() if source is self]
        around = [text[start + 1 : end] for start, end in zip([-1, *markers], [*markers, len(text)])]
        suffix = around[-1]
        for match in self._matches(kind.kind, recursive, one_by_one=bool(suffix.strip("/"))):
            path = match.path + suffix if markers == [0] else call.path(match.printed.join(around))
            call.add(effect_on(kind, path, match.recursive))

    def _matches(self, kind: str, recursive: bool, one_by_one: bool) -> Iterator[Match]:
        """Unless `one_by_one`, a folder may stand for all that is in it."""
        takes_whole_folders = not one_by_one and kind != "write" and (self._deepest > 1 or recursive)
        for written, root in self._roots.items():
            if kind == "read":  # the name alone tells whether it is secret
                yield from (Match(f"{written}/{name}", f"{root}/{name}", False) for name in self._names())
            elif takes_whole_folders and self._takes_every_file():
                yield Match(written, root, True)
            elif UNKNOWN in root or not self._is_worth_walking(real(root)):
                yield Match(f"{written}/{UNKNOWN}", f"{root}/{UNKNOWN}", recursive and UNKNOWN in root)
            else:
                yield from self._walk(written, root, recursive)

    def _is_worth_walking(self, folder: str) -> bool:
        """The project, or another repo. Elsewhere the rules go by the folder alone, whatever is in it."""
        return within(folder, self._call.project_root) or top_level(folder) not in (None, real(home()))

    def _names(self) -> list[str]:
        leaves = self._expression.leaves(with_negated=False)
        return [leaf.args[0] for leaf in leaves if leaf.name in _NAME_TESTS and leaf.args] or [UNKNOWN]

    def _takes_every_file(self) -> bool:
        tests = [leaf for leaf in self._expression.leaves() if leaf.name not in _NEUTRAL and leaf is not self._action]
        return all(test.name in _OUTPUTS or (test.name, test.args) == ("-type", ["f"]) for test in tests)

    def _walk(self, written: str, root: str, takes_folders: bool) -> Iterator[Match]:
        pending = [(written, root, os.path.isdir(root), 0)]
        while pending:
            printed, path, is_folder, depth = pending.pop()
            _, reached = self._expression.evaluate(printed, is_folder) if depth >= self._shallowest else (False, [])
            if self._action in reached and (takes_folders or not is_folder):
                yield Match(printed, path, True)
            elif is_folder and depth < self._deepest and not any(term.name == "-prune" for term in reached):
                for entry in self._entries(path):
                    inner = f"{printed.rstrip('/')}/{entry.name}"
                    pending.append((inner, entry.path, entry.is_dir(follow_symlinks=False), depth + 1))

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            entries = list(os.scandir(folder))
        except OSError:
            return []  # `find` could not list it either
        self._call.budget.files.spend(len(entries))
        return entries


def files_named(call: Call, folder: str, pattern: str) -> str:
    """Stands for all that is under a folder and has such a name."""
    action = Term("-print")
    return standing_for(Search(call, [folder], Term("and", terms=[Term("-name", [pattern]), action]), action))


def as_extended(pattern: str) -> str:
    """A basic regular expression as an extended one, in which `(`, `|` and `)` need no backslash."""
    for char in "(|)":
        pattern = char.join(piece.replace(char, "\\" + char) for piece in pattern.split("\\" + char))
    return pattern


def regex_fits(pattern: str, path: str) -> bool | None:
    import re

    if UNKNOWN in pattern or "[[" in pattern:  # Python has no POSIX classes
        return None
    try:
        return bool(re.fullmatch(pattern, path))
    except (re.error, OverflowError):
        return None
