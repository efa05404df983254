"""`find` and `fd`. Their matches are looked up on disk only when something would change them."""

from __future__ import annotations

import os

from ...effects import UNKNOWN, Effect
from ...folders import real, within
from ...globs import wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..call import Call

_EXECUTES = ("-exec", "-execdir", "-ok", "-okdir")
_NAME_TESTS = ("-name", "-iname")
_PATH_TESTS = ("-path", "-ipath", "-wholename")
_NEUTRAL = {"-depth", "-xdev", "-mount", "-follow", "-maxdepth", "-mindepth", "-regextype", "-true"}
_WITHOUT_VALUE = {"-depth", "-xdev", "-mount", "-follow", "-true", "-false", "-empty", "-prune", "-quit", "-ls"}
_WITHOUT_VALUE |= {"-print", "-print0", "-delete", "-readable", "-writable", "-executable", "-nouser", "-nogroup"}
_OUTPUTS = {"-print", "-print0", "-printf", "-ls"}


class Term:
    """A test or an action, or the operator "and", "or" or "not" over other terms."""

    def __init__(self, name: str, args: list[str] | None = None, terms: list[Term] | None = None) -> None:
        self.name, self.args, self.terms = name, args or [], terms or []

    def leaves(self, with_negated: bool = True) -> list[Term]:
        if self.name == "not" and not with_negated:
            return []
        return [leaf for term in self.terms for leaf in term.leaves(with_negated)] if self.terms else [self]

    def holds(self, path: str, is_folder: bool, reached: list[Term]) -> bool | None:
        """None when it depends on something that is not looked at, such as a file's age."""
        if self.name == "not":
            result = self.terms[0].holds(path, is_folder, reached)
            return None if result is None else not result
        if self.name in ("and", "or"):
            deciding, outcome = self.name == "or", None
            unsure = False
            for term in self.terms:
                outcome = term.holds(path, is_folder, reached)
                if outcome is deciding:
                    return deciding
                unsure |= outcome is None
            return None if unsure else not deciding
        if self.name in _NAME_TESTS + _PATH_TESTS and self.args and UNKNOWN not in self.args[0]:
            pattern, text = self.args[0], os.path.basename(path) if self.name in _NAME_TESTS else path
            return wildcard(pattern.lower(), text.lower()) if self.name[1] == "i" else wildcard(pattern, text)
        if self.name == "-regex" and self.args and (fits := _fits(self.args[0], path)) is not None:
            return fits
        if self.name == "-type":
            return self.args == ["d" if is_folder else "f"]
        if self.name in ("-empty", "-false") or (self.name, self.args) == ("-size", ["0"]):
            return False  # an empty file or folder holds nothing to lose
        reached.append(self)
        return True if self.name in _NEUTRAL | _OUTPUTS or self.name in ("-prune", "-delete", *_EXECUTES) else None


def _extended(pattern: str) -> str:
    """A basic regular expression as an extended one, in which `(`, `|` and `)` need no backslash."""
    for char in "(|)":
        pattern = char.join(piece.replace(char, "\\" + char) for piece in pattern.split("\\" + char))
    return pattern


def _fits(pattern: str, path: str) -> bool | None:
    import re

    if UNKNOWN in pattern or "[[" in pattern:  # Python has no POSIX classes
        return None
    try:
        return bool(re.fullmatch(pattern, path))
    except (re.error, OverflowError):
        return None


def _parse(call: Call, words: list[str]) -> Term:
    """`words` is reversed, so that the next one is popped from its end."""
    alternatives: list[list[Term]] = [[]]
    negated = False
    while words and (word := words.pop()) != ")":
        if word in ("-o", "-or", ","):
            alternatives.append([])
        elif word in ("!", "-not"):
            negated = not negated
        elif word not in ("-a", "-and"):
            with call.walker.budget:
                term = _parse(call, words) if word == "(" else Term(word, _arguments(word, words))
            alternatives[-1].append(Term("not", terms=[term]) if negated else term)
            negated = False
    return Term("or", terms=[Term("and", terms=terms) for terms in alternatives])


def _arguments(name: str, words: list[str]) -> list[str]:
    if name not in _EXECUTES:
        return [words.pop()] if words and name not in _WITHOUT_VALUE else []
    args: list[str] = []
    while words and (word := words.pop()) != ";" and not (word == "+" and args[-1:] == ["{}"]):
        args.append(word)
    return args


def _is_count(args: list[str]) -> bool:
    return len(args) == 1 and args[0].isdecimal() and len(args[0]) < 10


class Search:
    """The files on which one action of a `find` is carried out."""

    def __init__(self, call: Call, roots: list[str], expression: Term, action: Term) -> None:
        self.call = call
        self.roots = {root: call.path(root) for root in roots}
        self.budget, self.project = call.walker.budget, call.walker.project_root
        self.expression, self.action = expression, action
        depths = {t.name: int(t.args[0]) for t in expression.leaves() if _is_count(t.args)}
        self.shallowest, self.deepest = depths.get("-mindepth", 0), depths.get("-maxdepth", 1000)
        self.stand_in = f"{UNKNOWN}{len(call.walker.searches)}{UNKNOWN}"
        call.walker.searches[self.stand_in] = self

    def filtered(self, pattern: str, extended: bool, inverted: bool) -> str:
        """Stands for the matches that get through `grep`."""
        test = Term("-regex", [f".*(?:{pattern if extended else _extended(pattern)}).*"])
        expression = Term("and", terms=[Term("not", terms=[test]) if inverted else test, self.expression])
        return Search(self.call, list(self.roots), expression, self.action).stand_in

    def effects(self, kind: str, recursive: bool) -> Iterator[Effect]:
        tests = [leaf for leaf in self.expression.leaves() if leaf.name not in _NEUTRAL and leaf is not self.action]
        takes_all = all(test.name in _OUTPUTS or (test.name, test.args) == ("-type", ["f"]) for test in tests)
        for written, root in self.roots.items():
            if kind == "read":
                names = [
                    t.args[0] for t in self.expression.leaves(with_negated=False) if t.name in _NAME_TESTS and t.args
                ]
                yield from (Effect(kind, f"{root}/{name}") for name in names or [UNKNOWN])
            elif takes_all and (self.deepest > 1 or recursive) and kind != "write":
                yield Effect(kind, root, recursive=True)
            elif UNKNOWN in root or not within(real(root), self.project):
                yield Effect(kind, f"{root}/{UNKNOWN}", recursive=recursive and UNKNOWN in root)
            else:
                yield from (Effect(kind, path, recursive=True) for path in self._walk(written, root, recursive))

    def _walk(self, written: str, root: str, takes_folders: bool) -> Iterator[str]:
        pending = [(written, root, os.path.isdir(root), 0)]
        while pending:
            shown, path, is_folder, depth = pending.pop()
            reached: list[Term] = []
            if depth >= self.shallowest:
                self.expression.holds(shown, is_folder, reached)
            if self.action in reached and (takes_folders or not is_folder):
                yield path
            elif is_folder and depth < self.deepest and not any(term.name == "-prune" for term in reached):
                try:
                    entries = list(os.scandir(path))
                except OSError:
                    continue
                self.budget.spend("files searched", len(entries))
                shown = shown.rstrip("/")
                pending += [(f"{shown}/{e.name}", e.path, e.is_dir(follow_symlinks=False), depth + 1) for e in entries]


def named(call: Call, folder: str, pattern: str) -> str:
    """Stands for all that is under a folder and has such a name."""
    action = Term("-print")
    return Search(call, [folder], Term("and", terms=[Term("-name", [pattern]), action]), action).stand_in


def find(call: Call) -> None:
    words = [word for word in reversed(call.args) if word not in ("-H", "-L", "-P", "-E")]
    roots = []
    while words and not words[-1].startswith(("-", "(", "!")):
        roots.append(words.pop())
    expression = _parse(call, words)
    for leaf in expression.leaves():
        if leaf.name == "-regex" and "-regextype" not in call.args and "-E" not in call.args:
            leaf.args = [_extended(pattern) for pattern in leaf.args]
    actions = [leaf for leaf in expression.leaves() if leaf.name in ("-delete", "-print", "-print0", *_EXECUTES)]
    if not actions:
        actions = [Term("-print")]
        expression = Term("and", terms=[expression, *actions])
    printed = ""
    for action in actions:
        match = Search(call, roots or ["."], expression, action).stand_in
        if action.name == "-delete":
            call.affect("delete", [match])
        elif action.name in _EXECUTES:
            call.run([arg.replace("{}", match) for arg in action.args], call.child())
        else:
            printed += match + "\n"
    call.output = printed or UNKNOWN


def fd(call: Call) -> None:
    """Rewritten as the `find` that it stands for; its pattern is taken as plain text."""
    split = next((i for i, arg in enumerate(call.args) if arg in ("-x", "-X", "--exec", "--exec-batch")), None)
    options = call.options("-e -t -d -E --extension --type --max-depth --exclude", args=call.args[:split])
    pattern, *roots = options.operands or [""]
    words = [*(roots or ["."]), "-mindepth", "1"]
    if not options.has("-H -u --hidden"):
        words += ["-name", ".*", "-prune", "-o"]
    name = pattern if options.has("-g --glob") else f"*{pattern.strip('^$.').replace(chr(92), '')}*"
    words += ["-name", name, "-name", f"*.{options.value('-e --extension')}".removesuffix(".")]
    command = [] if split is None else call.args[split + 1 :]
    if command and "{}" not in command:
        command.append("{}")
    call.args = words + (["-exec", *command, ";"] if command else ["-print"])
    find(call)
