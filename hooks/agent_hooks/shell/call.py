"""One resolved program call, as the modules under programs/ see it."""

from __future__ import annotations

import os

from ..effects import FETCHED, UNKNOWN, Effect
from . import programs
from .expand import Swept
from .options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .scope import Scope
    from .walker import Walker

_STDIN = ("-", "/dev/stdin", "/dev/fd/0")
# Paths and repos on the far side of ssh or docker are not ours to judge; these rules need neither.
_RULES_ELSEWHERE = {
    "container": ("db.", "infra."),
    "machine": ("db.", "infra.", "delete.", "outbound.", "git.force-push", "git.delete-remote"),
}


class HelpOnly(Exception):
    """The program would print its usage and do nothing else."""


class Call:
    def __init__(self, walker: Walker, argv: Sequence[str], scope: Scope, stdin: str, source: str) -> None:
        self.walker = walker
        self.argv = argv
        self.name = argv[0].rpartition("/")[2].removesuffix(".exe") if argv else ""
        self.args = list(argv[1:])
        self.scope = scope
        self.stdin = stdin
        self.source = source
        self.output = FETCHED if FETCHED in stdin else UNKNOWN  # a program that knows better replaces it
        self.muted = False  # its output goes to /dev/null

    def options(self, valued: str = "", in_order: bool = False, args: Sequence[str] | None = None) -> Options:
        options = Options(self.args if args is None else args, valued, in_order)
        if options.has("--help"):
            raise HelpOnly
        return options

    def path(self, text: str) -> str:
        path = self.scope.path(text)
        link = normal = os.path.normpath(path) if self.walker.links else ""
        while link:
            if link in self.walker.links:
                return self.walker.links[link] + normal[len(link) :]
            link = link.rpartition("/")[0]
        return path

    def is_folder(self, text: str) -> bool:
        path = self.path(text)
        return text.endswith("/") or os.path.isdir(path) or os.path.normpath(path) in self.walker.new_folders

    def add(self, effect: Effect) -> None:
        remote = self.scope.remote
        if not remote or effect.kind == "run" or effect.rule.startswith(_RULES_ELSEWHERE[remote]):
            effect.argv, effect.source = self.argv, self.source
            self.walker.effects.append(effect)
        elif remote == "machine" and effect.kind == "delete" and effect.recursive and not effect.target.strip("/*"):
            self.risk("delete.catastrophic", "it deletes everything on another machine")

    def affect(self, kind: str, texts: Iterable[str], recursive: bool = False) -> None:
        for text in texts:
            if text in self.walker.searches:
                for effect in self.walker.searches[text].effects(kind, recursive):
                    self.add(effect)
            elif text and text != "-":
                effect = Effect(kind, self.path(text), recursive=recursive)
                effect.sweeping = isinstance(text, Swept)
                self.add(effect)

    def read(self, *texts: str) -> None:
        self.affect("read", texts)

    def write(self, *texts: str, content: str = UNKNOWN, append: bool = False) -> None:
        self.affect("write", texts)
        for text in texts:
            self.remember(text, content, append)

    def remember(self, text: str, content: str, append: bool = False) -> None:
        path = os.path.normpath(self.path(text))
        if path != "/dev/null":
            earlier = self.walker.files.get(path, "") if append else ""
            self.walker.files[path] = earlier + content
            self.walker.budget.spend("expanded characters", len(content))

    def content(self, text: str) -> str:
        """What a file holds, as far as this command line itself has put it there."""
        if text.startswith("/dev/tcp/"):
            return FETCHED
        return self.stdin if text in _STDIN else self.walker.files.get(os.path.normpath(self.path(text)), UNKNOWN)

    def risk(self, rule: str, why: str, subject: str = "") -> None:
        self.add(Effect("risk", subject, rule=rule, detail=why))

    def runs_unread_text(self) -> None:
        self.risk("exec.downloaded", "it runs downloaded or decoded text that nobody has read")

    def send(self, rule: str, action: str, target: str, payload: Sequence[str] = ()) -> None:
        self.add(Effect("send", target, rule=rule, detail=action, args=payload))

    def child(self, cwd: str = "", remote: str = "") -> Scope:
        scope = self.scope.copy()
        scope.remote = remote or scope.remote
        if cwd:
            scope.change_folder(cwd)
        return scope

    def run(self, argv: Sequence[str], scope: Scope | None = None, stdin: str | None = None) -> None:
        """Hand a wrapped command back to be analysed like any other."""
        if argv:
            inner = Call(self.walker, argv, scope or self.scope, self.stdin if stdin is None else stdin, self.source)
            self.output = self.walker.dispatch(inner)

    def act_as(self, *argv: str) -> None:
        """Take on the effects of a well-known command as its own: `git mv` does what `mv` does."""
        model = Call(self.walker, argv, self.scope, self.stdin, self.source)
        model.argv = self.argv
        self.walker.budget.spend("commands")
        programs.look_up(model.name)(model)

    def run_file(self, argv: Sequence[str]) -> None:
        """An interpreter runs the script `argv[0]`: judge it by name, as if it had been called directly."""
        if argv and argv[0] not in _STDIN:
            self.run([os.path.basename(argv[0]), *argv[1:]], self.child())

    def run_script(self, text: str, scope: Scope | None = None, stdin: str | None = None) -> None:
        self.output = self.walker.script(text, scope or self.child(), self.stdin if stdin is None else stdin)
