"""Cmdlets that reach the web, a database or a mail server."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ... import traces
from ...sql import sql_effects
from ...web import request_effect
from ..paths import file_path, joined, leaf
from .pipelines import as_json
from .session import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .session import Value

_REQUEST = (
    "method custommethod body form infile outfile headers contenttype timeoutsec useragent credential token "
    "authentication websession sessionvariable proxy maximumredirection maximumretrycount source destination"
)


def request(cmdlet: Invocation) -> Value:
    given, call = cmdlet.bind("uri", _REQUEST, "usebasicparsing"), cmdlet.call
    url, body = given.text("uri source"), given.value("body form") or cmdlet.piped
    payload = [item if isinstance(item, str) else as_json([item], cmdlet) for item in body]
    for path in given.texts("infile"):
        call.read(file_path(call, path))
        payload.append(call.content(file_path(call, path)))
    if effect := request_effect(given.text("method custommethod") or "GET", url, payload):
        call.add(effect)
    for text in given.texts("outfile destination"):
        path = file_path(call, text)
        call.write(joined(path, leaf(url)) if call.is_folder(path) else path, content=traces.FETCHED)
    return [traces.FETCHED]


def sql(cmdlet: Invocation) -> Value:
    given = cmdlet.bind("query", "inputfile serverinstance database username password connectionstring querytimeout")
    call = cmdlet.call
    scripts = [call.content(file_path(call, path)) for path in given.texts("inputfile")]
    for text in (given.text("query"), text_of(cmdlet.piped, "\n"), *scripts):
        for effect in sql_effects(text):
            call.add(effect)
    return [UNKNOWN]


def send_mail(cmdlet: Invocation) -> Value:
    given, call = cmdlet.bind("to subject body smtpserver", "from cc bcc attachments credential port"), cmdlet.call
    call.read(*(file_path(call, path) for path in given.texts("attachments")))
    call.send("outbound.mail", "send mail", given.text("to"), given.texts("subject body"))
    return []
