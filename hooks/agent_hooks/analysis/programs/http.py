"""HTTP clients, raw sockets and mail."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from .. import traces
from ..traces import FETCHED
from ..web import request_effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_CURL_DATA = "-d --data --data-binary --data-ascii --json"
_CURL_TEXT = "--data-raw --form-string"
_CURL_OTHER = (
    "-X --request -H --header -o --output -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -w "
    "--write-out -m --max-time --connect-timeout --retry --retry-delay -x --proxy -D --dump-header --url -E --cert "
    "--key --cacert --resolve -K --config -r --range -C --unix-socket --output-dir --netrc-file --oauth2-bearer "
    "--max-redirs --limit-rate --noproxy --aws-sigv4 --retry-max-time -F --form --data-urlencode -T --upload-file"
)
_METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


def payload_value(call: Call, value: str, marker: str) -> str:
    """A payload value, which names a file to send when it has the marker, as in `@file` or `name=@file`."""
    name, found, rest = traces.partition(value, marker)
    if not found or (name and marker == "@") or "=" in name:
        return value
    path, _, _ = traces.partition(rest, ";")
    call.read(path)
    content = call.content(path)
    return value if content == UNKNOWN else content


def _request(call: Call, method: str, urls: list[str], payload: list[str]) -> None:
    call.output = FETCHED
    for url in dict.fromkeys(urls):
        call.budget.characters.spend(sum(map(len, payload)))
        if effect := request_effect(method, url, payload):
            call.add(effect)


def _saved_name(url: str) -> str:
    return os.path.basename(url.partition("?")[0]) or "index.html"


def curl(call: Call) -> None:
    options = call.options(f"{_CURL_DATA} {_CURL_TEXT} {_CURL_OTHER}")
    urls, uploads = options.operands + options.values("--url"), options.values("-T --upload-file")
    if any("://" in url for url in urls):  # then a bare word is the value of an option that is not listed
        urls = [url for url in urls if "." in url or "/" in url or UNKNOWN in url]
    payload = [payload_value(call, value, "@") for value in options.values(_CURL_DATA)]
    payload += [payload_value(call, traces.concat(["@", path]), "@") for path in uploads]
    payload += [payload_value(call, value, "=<" if "=<" in value else "=@") for value in options.values("-F --form")]
    for value in options.values("--data-urlencode"):  # `name=text` or `name@file`
        payload.append(
            value if "=" in value or "@" not in value else payload_value(call, value[value.index("@") :], "@")
        )
    payload += options.values(_CURL_TEXT)
    implied = "PUT" if uploads else "POST"
    if options.has("-G --get") or not payload:
        implied = "GET"
    call.read(*(url for url in urls if url.startswith("file://")))
    _request(call, options.value("-X --request") or implied, [] if options.has("--unix-socket") else urls, payload)
    remote_names = [_saved_name(url) for url in urls] if options.has("-O --remote-name") else []
    saved = options.values("-o --output") + remote_names
    folder = options.value("--output-dir")
    call.write(*(os.path.join(folder, path) for path in saved), content=FETCHED)


def wget(call: Call) -> None:
    options = call.options(
        "-O --output-document -P --directory-prefix -o -a -t -T -U -e -i --header --method --user --password "
        "--post-data --post-file --body-data --body-file"
    )
    payload = options.values("--post-data --body-data")
    payload += [payload_value(call, f"@{path}", "@") for path in options.values("--post-file --body-file")]
    _request(call, options.value("--method") or ("POST" if payload else "GET"), options.operands, payload)
    folder = options.value("-P --directory-prefix")
    if not options.has("--spider"):
        after_urls = [os.path.join(folder, _saved_name(url)) for url in options.operands]
        call.write(*(options.values("-O --output-document") or after_urls), content=FETCHED)


def httpie(call: Call) -> None:
    options = call.options("-a --auth -A -o --output --session --timeout -p --print --raw")
    words = options.operands
    method = words.pop(0) if words and words[0].upper() in _METHODS else ""
    if not words or options.has("--offline"):
        return
    payload = [text for text in (options.value("--raw"), call.stdin) if text]
    for item in words[1:]:
        separator = item.lstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.[]")
        if separator.startswith(("@", "=@", ":=@")):
            payload.append(payload_value(call, item[item.index("@") :], "@"))
        elif separator.startswith(("=", ":=")) and not separator.startswith("=="):
            payload.append(item)
    url = f"localhost{words[0]}" if words[0].startswith(":") else words[0]
    _request(call, method or ("POST" if payload else "GET"), [url], payload)
    call.write(*options.values("-o --output"), content=FETCHED)


def socket(call: Call) -> None:
    for command in call.options("-e -c --exec --sh-exec -p -w").values("-e -c --exec --sh-exec"):
        call.run_bash(command, stdin=FETCHED)
    call.output = FETCHED


def mail(call: Call) -> None:
    options = call.options("-s -c -b -r -f -a -A")
    call.read(*options.values("-a -A"))
    if options.operands or options.has("-t"):
        call.send("outbound.mail", "send mail", " ".join(options.operands), [*options.values("-s"), call.stdin])
