"""Killing processes, and the listings from which their ids come."""

from __future__ import annotations

from ...hosts import HOSTS
from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

# Many unrelated things run under these names: the editor, the agent, and the user's other work.
_SHARED_PROGRAMS = {
    *"node nodejs npm npx pnpm yarn bun deno python pythonw java ruby php perl dotnet cargo electron".split(),
    *"chrome chromium google-chrome firefox safari msedge brave code vscode idea windsurf chatgpt vim nvim".split(),
    *"sh bash zsh fish pwsh powershell cmd ssh sshd tmux screen terminal iterm explorer finder xorg".split(),
    *"docker dockerd postgres mysql mysqld mongod redis redis-server nginx git server dev mcp".split(),
    *("google chrome", "visual studio code", "code helper"),
    *(host.partition("-")[0] for host in HOSTS),
}
_HARMLESS_SIGNALS = ("0", "HUP", "USR1", "USR2", "CONT", "INFO", "WINCH")
_ONE_FAMILY = "-P --parent -g --pgroup -s --session -t --terminal -F --pidfile"
_SELECTING = f"{_ONE_FAMILY} -u -U -G --euid --uid --group --signal -d"
_EVERYTHING = "every process that it may"


class Processes(traces.Source):
    """Process ids that reach beyond one command's own. `which` describes them for the message."""

    def __init__(self, which: str) -> None:
        self.which = which

    def on_read_by(self, call: Call) -> None:
        from .filters import filter_options, mark_output

        if not (options := filter_options(call)):
            return
        pattern = _filter_pattern(call, options)
        if not pattern:
            mark_output(call, self)
        elif _is_broad(pattern) and not isinstance(self, Containers):
            mark_output(call, Processes(_named(pattern)))


class Containers(Processes):
    def __init__(self) -> None:
        super().__init__("every container on this machine")


def _filter_pattern(call: Call, options: Options) -> str:
    """What it narrows the lines to; "" if it keeps them all, or only leaves some out."""
    script = options.value("-e --regexp") or options.operand(0)
    if call.name.endswith("awk"):
        condition = script.partition("{")[0].strip()
        return "" if condition.startswith("NR") else condition.partition("&& !")[0].strip(" /")
    is_search = call.name.endswith("grep") or call.name == "rg"
    return script if is_search and not options.has("-v --invert-match") else ""


def _is_broad(pattern: str) -> bool:
    """Whether a pattern for whole command lines is, or has as one alternative, only a shared program's name."""
    plain = "".join(char for char in pattern.lower() if char not in "[]()^$\\")  # `[n]ode` keeps grep out of its list
    names = [name.strip(" .*").removesuffix(".exe").rpartition("bin/")[2] for name in plain.split("|")]
    return any(not name or name.rstrip("0123456789.") in _SHARED_PROGRAMS for name in names)


def _named(name: str) -> str:
    return f"every process that matches `{name}`"


def _without_signal(call: Call) -> list[str] | None:
    """The other arguments; None if the signal ends no process."""
    args = list(call.args)
    signal = ""
    signal_options = ("--signal", "-s", "-n") if call.name in ("kill", "killall") else ("--signal",)
    if args and args[0] in signal_options:
        signal, args = "".join(args[1:2]), args[2:]
    elif args and args[0].startswith("-") and (args[0][1:].isdecimal() or (args[0].isupper() and len(args[0]) > 3)):
        signal, args = args[0][1:], args[1:]
    return None if signal.removeprefix("SIG") in _HARMLESS_SIGNALS else args


def _selection(options: Options) -> str:
    """What pgrep or pkill picks, if that is more than one command."""
    pattern = options.operand(0)
    if options.has(_ONE_FAMILY) or UNKNOWN in pattern:
        return ""
    if not pattern:
        return _EVERYTHING if options.operands or options.has("-u -U --euid --uid") else ""
    if options.has("-v --inverse"):
        return _EVERYTHING
    return _named(pattern) if _is_broad(pattern) or not options.has("-f --full") else ""


def risk_of_killing(call: Call, which: str) -> None:
    """`which` is empty where the command picks only particular processes, which is no risk."""
    if which:
        call.risk("process.kill", f"it stops {which}, whoever started it")


def listed_in(args: list[str]) -> str:
    sources = [source for arg in args for source in traces.sources_of(arg).values()]
    return next((source.which for source in sources if isinstance(source, Processes)), "")


def _print_ids(call: Call, which: str) -> None:
    if which:
        call.output = traces.line_standing_for(Processes(which))


def pgrep(call: Call) -> None:
    options = call.options(_SELECTING if call.name == "pgrep" else "-o")
    _print_ids(call, "" if options.has("-c --count") and call.name == "pgrep" else _selection(options))


def ps(call: Call) -> None:
    options = call.options("-p --pid --ppid -g -t -C -o")
    if not options.has("-p --pid --ppid -g -t"):
        _print_ids(call, _named(options.value("-C")) if options.has("-C") else _EVERYTHING)


def kill(call: Call) -> None:
    args = _without_signal(call)
    if args and args[0] not in ("-l", "-L"):
        risk_of_killing(call, _EVERYTHING if "-1" in args else listed_in(args))


def pkill(call: Call) -> None:
    if (args := _without_signal(call)) is not None:
        risk_of_killing(call, _selection(call.options(_SELECTING, args=args)))


def killall(call: Call) -> None:
    if (args := _without_signal(call)) is None:
        return
    options = call.options("-u --user -o -y -t", args=args)
    if call.name == "killall5" or (options.has("-u --user") and not options.operands):
        risk_of_killing(call, _EVERYTHING)
    elif options.operands and UNKNOWN not in options.operand(0) and not options.has("-l --list"):
        risk_of_killing(call, _named(options.operand(0)))


def taskkill(call: Call) -> None:
    """Git Bash needs its switches written as `//IM`."""
    args = [f"/{arg.lstrip('/-')}".lower() if arg.startswith(("/", "-")) else arg for arg in call.args]
    values = list(zip(args, args[1:]))
    filters = [value.lower().split() or [""] for switch, value in values if switch == "/fi"]
    if "/pid" in args or any(words[0] in ("pid", "windowtitle") for words in filters):
        risk_of_killing(call, listed_in(call.args))
    elif names := [value for switch, value in values if switch == "/im"] + [words[-1] for words in filters]:
        risk_of_killing(call, "" if UNKNOWN in names[0] else _named(names[0]))


def wmic(call: Call) -> None:
    text = " ".join(call.args).lower()
    if text.startswith("process") and text.endswith(("delete", "terminate")):
        risk_of_killing(call, "" if "processid" in text or "commandline" in text else "every process of that name")


def supervisor(call: Call) -> None:
    """Programs that keep other processes running, for every project of this user."""
    options = call.options("-L -S -t" if call.name == "tmux" else "")
    action, subject = options.operand(0), options.operand(1)
    if call.name == "tmux":
        ends_all = action == "kill-server" or (action == "kill-session" and options.has("-a"))
        risk_of_killing(call, "every tmux session" if ends_all and not options.has("-L -S") else "")
    elif action == "kill" or (action in ("stop", "delete") and subject == "all"):
        risk_of_killing(call, f"everything that {call.name} runs")
    from .wrappers import unwrap

    unwrap(call)
