"""One program call, with its arguments resolved. It is all that a module under programs/ sees."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN, Chmod, Delete, Move, Origin, Overwrite, Probe, Read, Risk, Run, Send, Write
from . import programs, traces
from .options import Options
from .targets import effect_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..model.effects import Effect, PathEffect
    from ..model.git_effects import Save
    from .command_line import Branch, CommandLine
    from .scope import Scope

_STDIN = ("-", "/dev/stdin", "/dev/fd/0")
_SHOW_THEIR_ARGUMENTS = ("echo", "printf", "cat", "tee")
# Files and repos behind ssh or docker cannot be looked at from here, so only rules that need neither apply there.
_RULES_ELSEWHERE = {
    "container": ("db.", "infra.", "secrets.show"),
    "machine": (
        *("db.", "infra.", "delete.", "outbound.", "git.force-push", "git.delete-remote"),
        *("remote.", "system.", "process.", "secrets.show"),
    ),
}


class HelpOnly(Exception):
    """The program would print its usage and do nothing else."""


class StarMatch(str):
    """An argument that a bare `*` has matched."""


class Call:
    def __init__(self, line: CommandLine, argv: Sequence[str], scope: Scope, stdin: str, source: str) -> None:
        self.line = line  # for the shells; a program has no need of it
        self.budget = line.budget
        self.disk = line.disk
        self.project_root = line.project_root
        self.origin = Origin(argv, source, line.place)
        self.argv = argv
        self.name = argv[0].rpartition("/")[2].removesuffix(".exe") if argv else ""
        self.args = list(argv[1:])
        self.scope = scope
        self.stdin = stdin
        self.output = traces.FETCHED if traces.is_fetched(stdin) else UNKNOWN  # until the program's handler sets it
        self.muted = False  # its output goes to /dev/null

    def carry_out(self, builtin: Callable[[Call], None] | None = None) -> str:
        """Emit its effects, and return its output."""
        self.budget.commands.spend()
        self.add(Run(self.name))
        path = self.argv[0]
        if traces.starts_fetched(path) or ("/" in path and traces.starts_fetched(self.content(path))):
            self.runs_unread_text()
        self.name = programs.usual_name(self.name)
        try:
            with self.budget.one_level_deeper():
                (builtin or programs.look_up(self.name, self.line.wrappers))(self)
                self._follow_scripts()
        except HelpOnly:
            pass
        if self.name in _SHOW_THEIR_ARGUMENTS:
            self._release_held_reads()
        for source in dict.fromkeys(traces.sources_of(self.stdin).values()):
            source.on_read_by(self)
        return self.output

    def _follow_scripts(self) -> None:
        if self.scope.remote:
            return
        if "/" in self.argv[0] and self.is_as_on_disk(self.argv[0]):
            self.line.scripts.follow_program(self)
        if runner := programs.script_runner(self.name, self.args):
            self.line.scripts.follow_runner(self, runner)

    def is_as_on_disk(self, text: str) -> bool:
        """The command line itself has not written the file, or only added to it."""
        return self.content(text).startswith(UNKNOWN) and not traces.is_fetched(self.content(text))

    def options(
        self, valued: str = "", *, in_order: bool = False, abbreviated: bool = False, args: Sequence[str] | None = None
    ) -> Options:
        options = Options(self.args if args is None else args, valued, in_order=in_order, abbreviated=abbreviated)
        if options.asks_for_help:
            raise HelpOnly
        return options

    # What it can know.

    def path(self, text: str) -> str:
        return self.disk.through_links(self.scope.path(text))

    def is_folder(self, text: str) -> bool:
        return text.endswith("/") or self.disk.is_folder(self.path(text))

    def content(self, text: str) -> str:
        """What a file holds, as far as this command line itself has put it there."""
        if text.startswith("/dev/tcp/"):
            return traces.FETCHED
        return self.stdin if text in _STDIN else self.disk.content(self.path(text))

    # What it does.

    def add(self, effect: Effect) -> None:
        if not self.scope.remote or _counts_elsewhere(effect, self.scope.remote):
            effect.origin = self.origin
            self.line.emit(effect)
            if isinstance(effect, Send):
                self._release_held_reads()
        if self.scope.remote:
            from .programs.elsewhere import judge_elsewhere

            judge_elsewhere(self, effect)

    def save(self, save: Save) -> None:
        if not self.scope.remote:
            self.add(save)
            self.line.note_save(save)

    def read(self, *texts: str) -> None:
        self.affect(Read, texts)

    def probe(self, *texts: str) -> None:
        self.affect(Probe, texts)

    def write(self, *texts: str, content: str = UNKNOWN, append: bool = False) -> None:
        self.affect(Write if append else Overwrite, texts)
        for text in texts:
            self.disk.write(self.path(text), content, append)

    def edit(self, *texts: str) -> None:
        """A change in place."""
        self.affect(Write, texts)
        for text in texts:
            self.disk.write(self.path(text), UNKNOWN, False)

    def delete(self, *texts: str, recursive: bool = False) -> None:
        self.affect(Delete, texts, recursive)

    def move(self, *texts: str, recursive: bool = True) -> None:
        self.affect(Move, texts, recursive)

    def chmod(self, *texts: str, recursive: bool = False) -> None:
        self.affect(Chmod, texts, recursive)

    def affect(self, kind: type[PathEffect], texts: Iterable[str], recursive: bool = False) -> None:
        for text in texts:
            searches = [source for source in traces.sources_of(text).values() if isinstance(source, traces.FileNames)]
            if searches:
                searches[0].affect_matches(self, kind, text, recursive)
            elif text and text != "-":
                effect = effect_on(kind, self.path(text), recursive)
                effect.from_bare_star = isinstance(text, StarMatch)
                self.add(effect)

    def risk(self, rule: str, why: str, folder: str = "") -> None:
        self.add(Risk(rule, why, folder))

    def runs_unread_text(self) -> None:
        self.risk("exec.downloaded", "it runs downloaded or decoded text that nobody has read")

    def send(self, rule: str, action: str, target: str, payload: Sequence[str] = ()) -> None:
        self.add(Send(rule, action, target, payload))

    def _release_held_reads(self) -> None:
        # After `URL=$(grep URL .env)`, the file counts as read only when a command shows or sends `$URL`.
        sources = [source for text in (*self.args, self.stdin) for source in traces.sources_of(text).values()]
        for source in dict.fromkeys(sources):
            for read in source.reads if isinstance(source, traces.HeldReads) else ():
                self.line.emit(read)

    # What it runs in turn.

    def child_scope(self, cwd: str = "", remote: str = "") -> Scope:
        scope = self.scope.copy()
        scope.remote = remote or scope.remote
        if cwd:
            scope.change_folder(cwd)
        return scope

    def branch(self) -> Branch:
        """For what it may run, or not."""
        return self.line.branch()

    def inner(self, argv: Sequence[str], scope: Scope | None = None, stdin: str | None = None) -> Call:
        return Call(self.line, argv, scope or self.scope, self.stdin if stdin is None else stdin, self.origin.source)

    def run(self, argv: Sequence[str], scope: Scope | None = None, stdin: str | None = None) -> None:
        """A wrapped command is analysed like any other."""
        if argv:
            self.output = self.inner(argv, scope, stdin).carry_out()

    def act_as(self, *argv: str) -> None:
        """Take on the effects of a well-known command as its own: `git mv` does what `mv` does."""
        stand_in = self.inner(argv)
        stand_in.origin = self.origin
        self.budget.commands.spend()
        programs.look_up(stand_in.name)(stand_in)

    def run_file(self, argv: Sequence[str]) -> None:
        """An interpreter runs the script `argv[0]`: judge it by name, as if it had been called directly."""
        if argv and argv[0] not in _STDIN:
            printed = self.output
            self.run([os.path.basename(str(argv[0])), *argv[1:]], self.child_scope())
            self.output = traces.derived(traces.concat([printed, self.output]))

    def run_bash(self, text: str, scope: Scope | None = None, stdin: str | None = None) -> None:
        given = self.stdin if stdin is None else stdin
        scope, source = scope or self.child_scope(), traces.sources_of(text).get(0)
        if text == UNKNOWN and isinstance(source, traces.FileText) and not scope.remote:  # as in `sh < setup.sh`
            self.line.scripts.follow_file(self, source.path, scope)
        else:
            self.output = self.line.run_bash(self.line, text, scope, given)

    def run_bash_file(self, name: str, scope: Scope) -> None:
        if self.is_as_on_disk(name) and name not in _STDIN and not scope.remote:
            self.line.scripts.follow_file(self, name, scope)
        if self.content(name) != UNKNOWN or traces.is_fetched(self.content(name)):
            self.run_bash(self.content(name), scope)

    def run_bash_at_exit(self, text: str, last_scope: Callable[[], Scope]) -> None:
        def run() -> None:
            self.line.place = self.origin.place
            self.run_bash(text, last_scope().copy())
            traces.show(self.output)

        self.line.at_exit.append(run)


def _counts_elsewhere(effect: Effect, remote: str) -> bool:
    if isinstance(effect, (Risk, Send)):
        return effect.rule.startswith(_RULES_ELSEWHERE[remote])
    return isinstance(effect, Run)
