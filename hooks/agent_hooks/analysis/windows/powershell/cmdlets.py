"""The table of cmdlets and their aliases. A module is loaded only when a command uses one of its cmdlets."""

from __future__ import annotations

from ..signs import is_cmdlet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value

# "module.function": the cmdlets that it carries out, each with its aliases after `=`.
_HANDLERS = {
    "pipelines.for_each": "foreach-object=foreach=%",
    "pipelines.where": "where-object=where=?",
    "pipelines.select": "select-object=select",
    "pipelines.pass_on": "sort-object=sort out-string get-unique=gu",
    "pipelines.write_output": "write-output=echo=write",
    "pipelines.show": "write-host write-warning write-error out-host=oh",
    "pipelines.silent": "write-verbose write-debug out-null set-clipboard=scb",
    "pipelines.opaque": "measure-object=measure convertto-securestring",
    "pipelines.to_json": "convertto-json",
    "pipelines.set_variable": "set-variable=set=sv new-variable=nv",
    "pipelines.unique_name": "new-guid get-random new-temporaryfile",
    "launching.invoke_expression": "invoke-expression=iex",
    "launching.invoke_command": "invoke-command=icm start-job=sajb start-threadjob",
    "launching.start_process": "start-process=start=saps",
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
    if cmdlet.name in _RISK_OF and not cmdlet.bind().is_what_if:
        cmdlet.call.risk(*_RISK_OF[cmdlet.name])
    module, function = _HANDLER_OF.get(cmdlet.name, "pipelines.unknown").split(".")
    output: Value = getattr(__import__(module, globals(), level=1), function)(cmdlet)
    return output
