"""What the common calls of Python's libraries do, and what they return. A name like `.unlink` is a Path's method."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    from ..call import Call

    Value = Union[str, list[Any]]

WORTH_PARSING = ("open", "Path", "os", "shutil", "subprocess", "requests", "httpx", "exec", "read_", "smtplib")
_AS_COMMANDS = {
    **dict.fromkeys(["os.remove", "os.unlink", "os.rmdir", "os.removedirs", ".unlink", ".rmdir"], "rm"),
    **dict.fromkeys(["os.rename", "os.replace", "shutil.move", ".rename", ".replace"], "mv"),
    **dict.fromkeys(["shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree"], "cp"),
    **dict.fromkeys(["os.mkdir", "os.makedirs", ".mkdir"], "mkdir"),
    **dict.fromkeys([".write_text", ".write_bytes", "os.truncate"], "truncate"),
    ".touch": "touch",
    **dict.fromkeys([".read_text", ".read_bytes", "pandas.read_json", "pandas.read_csv"], "cat"),
    **dict.fromkeys(["os.chmod", ".chmod"], "chmod mode"),
    "shutil.rmtree": "rm -r",
}
_OPENS = {"open", "io.open", "codecs.open", ".open"}
_RUNS = {"os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput"}
_RUNS |= {f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")}
_SENDS = {f"{module}.{verb}" for module in ("requests", "httpx") for verb in ("post", "put", "patch", "delete")}
_FETCHES = ("urlopen", "requests.get", "httpx.get", "b64decode", "fromhex")
_SAME_PATH = {"str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath"}
_SAME_VALUE = {".resolve", ".absolute", "list", "sorted", "value.encode", "json.dumps"}
_TEMPORARY = {"tempfile.mkdtemp", "tempfile.TemporaryDirectory", "tempfile.NamedTemporaryFile"}
_HANDLES = {
    **dict.fromkeys(["requests.Session", "httpx.Client"], "requests"),
    **dict.fromkeys(["smtplib.SMTP", "smtplib.SMTP_SSL"], "mail"),
    **dict.fromkeys(["psycopg.connect", "psycopg2.connect", "pymysql.connect", "database.cursor"], "database"),
}


class PathText(traces.Traced):
    """The value of a `pathlib.Path`, whose methods mean something else than a string's."""

    def __init__(self, text: str) -> None:
        self.sources = traces.sources_of(text)


class DictItems(list):  # type: ignore[type-arg]
    """A dict, as its pairs of key and value."""


class Handle(str):
    """An object whose methods are known under the name `kind`. As text it is unknown."""

    kind = ""


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else UNKNOWN


def is_download(value: Value) -> bool:
    return isinstance(value, str) and value == UNKNOWN and traces.is_fetched(value)


def _argument(values: list[Value], keywords: dict[str, Value], index: int, *names: str) -> Value:
    return values[index] if index < len(values) else next((keywords[name] for name in names if name in keywords), "")


def perform(call: Call, name: str, values: list[Value], keywords: dict[str, Value]) -> None:
    subject = _argument(values, keywords, 0, "file", "path", "src", "args", "url")
    first, second = as_text(subject), as_text(_argument(values, keywords, 1, "mode", "dst", "url"))
    if name in _AS_COMMANDS:
        command = _AS_COMMANDS[name].split()
        call.act_as(*command, "--", *([first, second] if command[0] in ("mv", "cp") else [first]))
    elif name in _OPENS and "w" in second:
        call.write(first)
    elif name in _OPENS and set(second) & set("ax+"):
        call.edit(first)
    elif name in _OPENS:
        call.read(first)
    elif name in _RUNS:
        scope = call.child_scope(as_text(keywords.get("cwd", "")))
        if isinstance(subject, list):
            call.run([as_text(word) for word in subject], scope, stdin="")
        else:
            call.run_bash(first, scope, stdin="")
    elif name in _SENDS:
        _request(call, name.partition(".")[2], first, _argument(values, keywords, 1, "json", "data"))
    elif name in ("requests.request", "httpx.request"):
        _request(call, as_text(_argument(values, keywords, 0, "method")), second, keywords.get("json", ""))
    elif name.endswith("urlopen") or name == "urllib.request.Request":
        body = _argument(values, keywords, 1, "data")
        _request(call, as_text(keywords.get("method", "POST" if body else "GET")), first, body)
    elif name in ("database.execute", "database.executescript"):
        call.act_as("psql", "-c", first)
    elif name in ("mail.sendmail", "mail.send_message"):
        call.send("outbound.mail", "send mail", second or "its recipients", [as_text(value) for value in values[2:]])
    elif name == "os.chdir":
        call.scope.change_folder(first)
    elif name in ("exec", "eval") and is_download(first):
        call.runs_unread_text()


def _request(call: Call, method: str, url: str, body: Value) -> None:
    from ..web import request_effect

    fields = (
        [f"{as_text(key)}={as_text(value)}" for key, value in body] if isinstance(body, DictItems) else [as_text(body)]
    )
    if effect := request_effect(method, url, fields):
        call.add(effect)


def result_of(call: Call, name: str, values: list[Value]) -> Value:
    scope, texts = call.scope, [as_text(value) for value in values]
    first = texts[0] if texts else ""
    call.budget.characters.spend(sum(map(len, texts)))
    if name.endswith(_FETCHES):
        return traces.FETCHED
    if name.startswith("smtplib.") and first in ("localhost", "127.0.0.1"):
        return UNKNOWN  # a mail catcher
    if name in _HANDLES or (name == "sqlite3.connect" and _is_kept_on_disk(call, first)):
        handle = Handle(UNKNOWN)
        handle.kind = _HANDLES.get(name, "database")
        return handle
    if name in ("pathlib.Path", ".joinpath"):
        return PathText(traces.join_paths(*texts) or ".")
    if name == "os.path.join":
        return traces.join_paths(*texts) or "."
    if name in ("os.path.expanduser", ".expanduser"):
        expanded = scope.text("HOME") + first[1:] if first.startswith("~") else first
        return PathText(expanded) if name == ".expanduser" else expanded
    if name in ("os.getenv", "os.environ.get"):
        return scope.text(first) or UNKNOWN
    if name in ("glob.glob", ".glob", ".rglob") and texts and UNKNOWN not in "".join(texts):
        return _matches(call, texts, at_any_depth=name == ".rglob")
    if name in ("value.split", "shlex.split") and len(texts) == 1:
        return list(traces.pieces_of(first, [word.strip("'\"") for word in first.split()]))
    if name == "value.format":
        return first.replace("{}", UNKNOWN)
    if name == "value.items" and isinstance(values[0], DictItems):
        return list(values[0])
    if name in _SAME_PATH:
        return traces.plain_copy(first)  # no longer a Path
    if name in _SAME_VALUE and values:
        return values[0]
    temp = scope.text("TMPDIR")
    folders = {"pathlib.Path.home": scope.text("HOME"), "pathlib.Path.cwd": scope.cwd, "os.getcwd": scope.cwd}
    folders.update({"tempfile.gettempdir": temp, **dict.fromkeys(_TEMPORARY, f"{temp}/tmpXXXXXX")})
    folder = folders.get(name, UNKNOWN)
    return PathText(folder) if name.startswith("pathlib") else folder


def _is_kept_on_disk(call: Call, database: str) -> bool:
    """Scripts that try something out keep their tables in memory or in a temp folder."""
    return UNKNOWN not in database and ":memory:" not in database and not database.startswith(call.scope.text("TMPDIR"))


def _matches(call: Call, parts: list[str], at_any_depth: bool) -> list[Value]:
    if at_any_depth or "**/" in parts[-1]:
        from ..search import files_named

        folder, _, pattern = traces.join_paths(*parts).replace("**/", "").rpartition("/")
        return [PathText(files_named(call, folder or ".", pattern))]
    from ..globbing import find_matches

    pattern = traces.join_paths(*parts)
    return [PathText(path) for path in find_matches(pattern, call.scope.cwd, call.budget) or [pattern]]
