"""The cmdlets and their aliases, and those that only steer a pipeline or run other code."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ..environment import variable
from ..native import split_command_line
from ..paths import file_path
from ..script_files import Places
from ..signs import is_cmdlet
from . import syntax
from .dotnet import method, property_of
from .invocation import Argument, arguments_of
from .listing import Listing
from .session import made_from, source_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value

# "module.function": the cmdlets that it carries out, each with its aliases after `=`.
_HANDLERS = {
    "cmdlets.for_each": "foreach-object=foreach=%",
    "cmdlets.where": "where-object=where=?",
    "cmdlets.select": "select-object=select",
    "cmdlets.pass_on": "sort-object=sort out-string get-unique=gu",
    "cmdlets.write_output": "write-output=echo=write",
    "cmdlets.show": "write-host write-warning write-error out-host=oh",
    "cmdlets.silent": "write-verbose write-debug out-null set-clipboard=scb",
    "cmdlets.opaque": "measure-object=measure convertto-securestring",
    "cmdlets.to_json": "convertto-json",
    "cmdlets.set_variable": "set-variable=set=sv new-variable=nv",
    "cmdlets.unique_name": "new-guid get-random new-temporaryfile",
    "cmdlets.invoke_expression": "invoke-expression=iex",
    "cmdlets.invoke_command": "invoke-command=icm start-job=sajb start-threadjob",
    "cmdlets.start_process": "start-process=start=saps",
    "locations.change": "set-location=cd=sl=chdir push-location=pushd pop-location=popd",
    "locations.current": "get-location=pwd=gl",
    "locations.join_path": "join-path",
    "locations.split_path": "split-path",
    "locations.get_item": "get-item=gi resolve-path=rvpa convert-path=cvpa",
    "locations.get_children": "get-childitem=gci=ls=dir",
    "locations.test_path": "test-path get-filehash",
    "files.remove": "remove-item=rm=ri=del=erase=rd=rmdir",
    "files.copy": "copy-item=cp=cpi=copy move-item=mv=mi=move",
    "files.rename": "rename-item=ren=rni",
    "files.create": "new-item=ni mkdir=md",
    "files.read": "get-content=gc=cat=type import-csv=ipcsv import-clixml format-hex=fhx",
    "files.search": "select-string=sls",
    "files.write": "set-content=sc add-content=ac clear-content=clc out-file tee-object=tee export-csv=epcsv "
    "export-clixml start-transcript",
    "files.archive": "compress-archive expand-archive",
    "services.request": "invoke-webrequest=iwr=curl=wget invoke-restmethod=irm start-bitstransfer",
    "services.sql": "invoke-sqlcmd",
    "services.send_mail": "send-mailmessage",
    "processes.get_process": "get-process=gps=ps",
    "processes.query": "get-ciminstance=gcim get-wmiobject=gwmi",
    "processes.stop_process": "stop-process=kill=spps invoke-cimmethod remove-ciminstance remove-wmiobject",
}
_RISKS = {
    "restart-computer stop-computer": ("system.change", "it shuts this machine down"),
    "clear-recyclebin": ("system.change", "it empties the recycle bin"),
    "format-volume clear-disk remove-partition initialize-disk": ("delete.disk", "it wipes or formats a disk"),
    "publish-module publish-script publish-psresource": ("outbound.publish", "it publishes a package"),
    "remove-azresourcegroup remove-azresource remove-azvm remove-azsqldatabase remove-azstorageaccount "
    "remove-azwebapp remove-azkeyvault remove-s3bucket remove-ec2instance remove-rdsdbinstance remove-cfnstack": (
        "infra.destroy",
        "it destroys cloud resources",
    ),
}
_ROWS = [(handler, entry.split("=")) for handler, entries in _HANDLERS.items() for entry in entries.split()]
_CMDLETS = {alias: names[0] for _, names in _ROWS for alias in names}
_HANDLER_OF = {names[0]: handler for handler, names in _ROWS}
_RISK_OF = {name: risk for names, risk in _RISKS.items() for name in names.split()}
_ALSO_UNIX = ("rm", "cp", "mv", "kill", "tee")
_WEB_PARAMETERS = ("-uri", "-method", "-outfile", "-useb", "-body", "-headers", "-infile")


def cmdlet_named(name: str, words: list[str]) -> str:
    """Empty for a program. Some aliases are also programs, and then the options tell which is meant."""
    name = name.lower().removeprefix("microsoft.powershell.management\\")
    if name in ("curl", "wget") and not any(word.lower().startswith(_WEB_PARAMETERS) for word in words):
        return ""
    if name in _ALSO_UNIX and any(map(_is_unix_option, words)):
        return ""
    return _CMDLETS.get(name) or (name if is_cmdlet(name) else "")


def _is_unix_option(word: str) -> bool:
    is_cluster = len(word) > 2 and word.startswith("-") and not word[1:].strip("rRfvian")
    return is_cluster or word.startswith("--") or word in ("-9", "-n", "-a", "-t")


def carry_out(cmdlet: Invocation) -> Value:
    if cmdlet.name in _RISK_OF and not cmdlet.bind().is_rehearsal:
        cmdlet.call.risk(*_RISK_OF[cmdlet.name])
    module, function = _HANDLER_OF.get(cmdlet.name, "cmdlets.unknown").split(".")
    output: Value = getattr(__import__(module, globals(), level=1), function)(cmdlet)
    return output


def unknown(cmdlet: Invocation) -> Value:
    with cmdlet.walker.handing_over(cmdlet):
        for block in cmdlet.blocks:
            cmdlet.walker.for_each(cmdlet.piped or [UNKNOWN], block.body)
    return made_from(cmdlet.piped)


def show(cmdlet: Invocation) -> Value:
    """It goes past the pipeline, straight to the output."""
    traces.show(traces.concat([cmdlet.call.stdin, *cmdlet.call.args]))
    return []


def opaque(cmdlet: Invocation) -> Value:
    return [UNKNOWN]


def silent(cmdlet: Invocation) -> Value:
    return []


def pass_on(cmdlet: Invocation) -> Value:
    return cmdlet.piped


def write_output(cmdlet: Invocation) -> Value:
    return cmdlet.piped + cmdlet.bind().rest


def for_each(cmdlet: Invocation) -> Value:
    walker = cmdlet.walker
    if cmdlet.blocks:
        return [item for block in cmdlet.blocks for item in walker.for_each(cmdlet.piped, block.body)]
    given = cmdlet.bind("membername")
    name = given.text("membername").lower()
    if name in ("kill", "delete"):
        return [part for item in cmdlet.piped for part in method(walker, item, name, [given.rest])]
    return [part for item in cmdlet.piped for part in property_of(item, name, walker.session.cwd)]


def where(cmdlet: Invocation) -> Value:
    if cmdlet.blocks:
        return cmdlet.walker.where(cmdlet.piped, cmdlet.blocks[0].body)
    given = cmdlet.bind("property value")  # `Where-Object Name -like *.pyc`
    condition: syntax.Node = syntax.Member(syntax.Variable("_"), syntax.Text(given.text("property")))
    if given.unknown:
        values = syntax.Series([syntax.Text(text) for text in given.texts("value")])
        condition = syntax.Operation(condition, [(f"-{given.unknown[0]}", values)])
    return cmdlet.walker.where(cmdlet.piped, condition)


def select(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("property", "expandproperty first last skip skiplast index")
    items = cmdlet.piped
    if given.has("first last skip skiplast index"):
        items = [source.narrowed() if isinstance(source := source_of(item), Listing) else item for item in items]
    if name := given.text("expandproperty").lower():
        return [part for item in items for part in property_of(item, name, cmdlet.call.scope.cwd)]
    return items


def to_json(cmdlet: Invocation) -> Value:
    return [as_json(cmdlet.piped or cmdlet.bind("inputobject", "depth").value("inputobject"), cmdlet)]


def as_json(value: Value, cmdlet: Invocation) -> str:
    """Near enough to show the user what is sent."""
    pieces = []
    for item in value:
        if isinstance(item, dict):
            entries = [traces.concat([f'"{key}":', as_json(entry, cmdlet)]) for key, entry in item.items()]
            pieces.append(traces.concat(["{", traces.concat(entries, ","), "}"]))
        else:
            pieces.append(text_of(['"', item, '"'], ""))
    cmdlet.call.budget.characters.spend(sum(map(len, pieces)) + 32)
    return traces.concat(pieces, ",")


def set_variable(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("name value", "scope option")
    cmdlet.walker.session.assign(given.text("name").lower(), given.value("value"))
    return []


def unique_name(cmdlet: Invocation) -> Value:
    name = f"tmp{cmdlet.call.disk.new_number()}"
    if cmdlet.name == "new-temporaryfile":
        return [f"{variable(cmdlet.call.scope, 'TEMP')}/{name}.tmp"]
    return cmdlet.piped or [name]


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
    if given.is_rehearsal:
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
