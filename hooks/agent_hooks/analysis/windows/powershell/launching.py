"""Cmdlets that run other code: text, a script block or a program."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ..native import split_command_line
from ..paths import file_path
from ..script_files import Places
from .invocation import Argument, arguments_of
from .session import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value


def invoke_expression(cmdlet: Invocation) -> Value:
    code = text_of(cmdlet.piped + cmdlet.bind("command").value("command"), "\n")
    block = cmdlet.walker.parsed(traces.FETCHED if traces.is_fetched(code) else code, Places(cmdlet.call.origin.place))
    return cmdlet.walker.invoke(block, [], is_dotted=True)


def invoke_command(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("", "scriptblock computername cn hostname session vmname argumentlist args credential name")
    walker, output = cmdlet.walker, []
    if traces.starts_fetched(text_of(given.value("scriptblock") + given.rest)):
        cmdlet.call.runs_unread_text()
    hosts = given.texts("computername cn hostname session vmname") + [it for it in given.rest if isinstance(it, str)]
    session, walker.session = walker.session, walker.session.copy()
    if any(host.lower() not in ("localhost", ".") for host in hosts):
        walker.session.remote = "machine"
    for block in cmdlet.blocks:
        output += walker.invoke(block, [Argument("", [item]) for item in given.value("argumentlist args")])
    walker.session = session
    return output


def start_process(cmdlet: Invocation) -> Value:
    redirects = "redirectstandardoutput redirectstandarderror"
    valued = f"args workingdirectory verb windowstyle credential redirectstandardinput {redirects}"
    given = cmdlet.bind("filepath argumentlist", valued, "wait nonewwindow passthru")
    call, walker = cmdlet.call, cmdlet.walker
    if given.is_what_if:
        return []
    call.write(*(file_path(call, path) for path in given.texts(redirects)))
    session, walker.session = walker.session, walker.session.copy()
    if given.has("workingdirectory"):
        walker.session.change_folder(file_path(call, given.text("workingdirectory")))
    words = split_command_line(given.text("argumentlist args"))
    if "://" not in given.text("filepath"):
        walker.run(given.text("filepath"), arguments_of(words))
    walker.session = session
    return [UNKNOWN]
