"""Whether a shell command is sure to leave every file as it is. Then nothing needs looking at after it."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Probe, Read, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.effects import Effect

# What these write or run through an option shows as an effect of its own.
_PLAIN = frozenset(
    "cat tac head tail grep egrep fgrep nl cut wc ls stat du df file which type pwd cd echo printf true false : test [ "
    "sleep basename dirname realpath readlink date tr diff cmp comm jq od strings column paste rev seq sort gofmt ps "
    "whoami uname id printenv set read env timeout xargs command rtk".split()
)
_GIT = frozenset(
    "status diff log show blame grep rev-parse rev-list ls-files ls-tree ls-remote cat-file merge-base describe "
    "shortlog check-ignore show-ref for-each-ref branch tag remote fetch".split()
)
_GH_SUBJECTS = ("pr", "issue", "run", "repo")
_GH_VERBS = ("view", "list", "diff", "checks", "status", "comment", "review")
_NO_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr")


def only_reads(effects: Sequence[Effect]) -> bool:
    return all(map(_changes_no_file, effects))


def _changes_no_file(effect: Effect) -> bool:
    if isinstance(effect, Run):
        return _is_plain_run(effect)
    return isinstance(effect, (Read, Probe, Send)) or (isinstance(effect, Write) and effect.target in _NO_FILES)


def _is_plain_run(run: Run) -> bool:
    program, *args = run.argv  # one that is named by its path may be anything
    if program in _PLAIN:
        return True
    if any(UNKNOWN in arg for arg in args):
        return False
    if program == "git":
        return _git_subcommand(args) in _GIT and not any(arg.startswith(("--output", "-O", "--open")) for arg in args)
    if program == "gh":
        return args[:1] == ["api"] or (len(args) > 1 and args[0] in _GH_SUBJECTS and args[1] in _GH_VERBS)
    if program == "find":
        return not any(arg.startswith(("-delete", "-exec", "-ok", "-fprint", "-fls")) for arg in args)
    if program == "rg":
        return not any(arg.startswith("--pre") for arg in args)
    if program == "uniq":  # a second file is its output
        return sum(not arg.startswith("-") for arg in args) < 2
    if program == "sed":
        return len(args) > 1 and args[0] == "-n" and _only_prints(args[1]) and all(arg[:1] != "-" for arg in args[2:])
    return False


def _git_subcommand(args: list[str]) -> str:
    while args[:1] in (["-C"], ["--no-pager"]):
        args = args[2:] if args[0] == "-C" else args[1:]
    return args[0] if args else ""


def _only_prints(script: str) -> bool:
    """`10,20p`, `/a/p` or `/a/,/b/p`."""
    return not script.strip("0123456789,;$+pq ") or script.split("/")[::2] in (["", "p"], ["", ",", "p"])
