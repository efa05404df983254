"""Cmdlets that find and end processes. One that is known by its id, its port or its command line is just unknown."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from . import syntax
from .session import source_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...call import Call
    from .invocation import Invocation
    from .session import Value

_TELL_ONE_COMMAND = ("id", "processid", "parentprocessid", "commandline", "path", "executablepath", "mainwindowtitle")
_KEEP_FEW = ("-eq", "-in", "-contains", "-like", "-match")


class Processes(traces.Source):
    """All that run some program, or all there are."""


def picks_one_command(condition: syntax.Node) -> bool:
    """`$_.Id -eq 7` does, and `$_.Id -ne $PID` does not."""
    for node in syntax.descendants(condition):
        if isinstance(node, syntax.Operation) and node.first_operator in _KEEP_FEW:
            sides = [node.first, node.second]
        elif isinstance(node, syntax.Member) and node.arguments:  # `$_.CommandLine.Contains(...)`
            sides = [node.owner]
        else:
            continue
        names = [side.name for side in sides if isinstance(side, syntax.Member)]
        if any(isinstance(name, syntax.Text) and name.text.lower() in _TELL_ONE_COMMAND for name in names):
            return True
    return False


def get_process(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("name", "processname id pid inputobject")
    if "id" in given.bound or "pid" in given.bound or cmdlet.piped:
        return given.value("id pid") or cmdlet.piped
    return [traces.standing_for(Processes())]


def query(cmdlet: Invocation) -> Value:
    text = " ".join(cmdlet.call.args).lower()
    picks_one = any(word in text for word in ("commandline", "processid", "executablepath"))
    is_broad = "win32_process" in text and not picks_one
    return [traces.standing_for(Processes()) if is_broad else UNKNOWN]


def stop_process(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("id", "name processname inputobject methodname", "force passthru")
    if cmdlet.name == "invoke-cimmethod" and given.text("name methodname").lower() != "terminate":
        return [UNKNOWN]
    is_by_name = cmdlet.name == "stop-process" and given.has("name processname")
    if not given.is_what_if:
        named: Value = [traces.standing_for(Processes())] if is_by_name else []
        stop(cmdlet.call, named + given.value("id inputobject") + cmdlet.piped)
    return []


def stop(call: Call, processes: Value) -> None:
    if any(isinstance(source_of(item), Processes) for item in processes):
        call.risk("process.kill", "it picks processes by their program alone, which takes the user's own too")
