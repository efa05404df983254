"""Plain file and shell calls in inline Python, on paths that can be worked out."""

from __future__ import annotations

import _ast as ast  # the node classes alone; the `ast` module's imports would cost more than the parse
import os

from ...effects import FETCHED, UNKNOWN
from ..expand import find_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_WORTH_PARSING = ("open", "Path", "os", "shutil", "subprocess", "requests", "httpx", "exec")
_AS_COMMANDS = {
    **dict.fromkeys(["os.remove", "os.unlink", "os.rmdir", "os.removedirs", ".unlink", ".rmdir"], "rm"),
    **dict.fromkeys(["os.rename", "os.replace", "shutil.move", ".rename", ".replace"], "mv"),
    **dict.fromkeys(["shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree"], "cp"),
    **dict.fromkeys(["os.mkdir", "os.makedirs", ".mkdir"], "mkdir"),
    **dict.fromkeys([".write_text", ".write_bytes", ".touch", "os.truncate"], "touch"),
    **dict.fromkeys([".read_text", ".read_bytes"], "cat"),
    **dict.fromkeys(["os.chmod", ".chmod"], "chmod mode"),
    "shutil.rmtree": "rm -r",
}
_OPENS = {"open", "io.open", "codecs.open", ".open"}
_RUNS = {"os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput"}
_RUNS |= {f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")}
_SENDS = {f"{module}.{verb}" for module in ("requests", "httpx") for verb in ("post", "put", "patch", "delete")}
_FETCHES = ("urlopen", "requests.get", "httpx.get", "b64decode", "fromhex")
_SAME_PATH = {"str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath", ".resolve", ".absolute"}
_TEMPORARY = {"tempfile.mkdtemp", "tempfile.TemporaryDirectory", "tempfile.NamedTemporaryFile"}


class PathText(str):
    """The value of a `pathlib.Path`, whose methods mean something else than a string's."""


def scan(call: Call, code: str, argv: list[str]) -> None:
    if not any(word in code for word in _WORTH_PARSING):
        return
    try:
        tree = compile(code, "<inline>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError):
        return  # Python would refuse it too
    call.scope = call.child()
    _Scanner(call, argv).value(tree)
    call.output = UNKNOWN


class _Scanner:
    def __init__(self, call: Call, argv: list[str]) -> None:
        self.call = call
        self.variables: dict[str, str | list[str]] = {"sys.argv": argv}
        self.imported = {"Path": "pathlib.Path"}

    def text(self, node: object) -> str:
        value = self.value(node)
        return value if isinstance(value, str) else UNKNOWN

    def value(self, node: object) -> str | list[str]:
        """Visit a node once, in source order; returns its value if that is text or a list of texts."""
        if isinstance(node, ast.Constant):
            return node.value.replace("\0", "") if isinstance(node.value, str) else UNKNOWN
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, (ast.List, ast.Tuple)):
            return [self.text(item) for item in node.elts]
        if isinstance(node, ast.JoinedStr):
            return self._joined("".join(map(self.text, node.values)))
        if isinstance(node, ast.FormattedValue):
            return self.text(node.value)
        if isinstance(node, ast.BinOp):
            left, right = self.text(node.left), self.text(node.right)
            if isinstance(node.op, ast.Div):
                return PathText(self._joined(os.path.join(left, right)))
            return self._joined(left + right) if isinstance(node.op, ast.Add) else UNKNOWN
        if isinstance(node, (ast.Name, ast.Attribute, ast.Subscript)):
            return self._reference(node)
        self._statement(node)
        return UNKNOWN

    def _joined(self, text: str) -> str:
        self.call.walker.budget.spend("expanded characters", len(text))
        return text

    def _reference(self, node: ast.Name | ast.Attribute | ast.Subscript) -> str | list[str]:
        if isinstance(node, ast.Name) or self._name(node) in self.variables:
            return self.variables.get(self._name(node), UNKNOWN)
        owner = self.value(node.value)
        if owner == FETCHED:
            return FETCHED
        if isinstance(node, ast.Attribute):
            known = isinstance(owner, PathText) and node.attr == "parent" and UNKNOWN not in owner
            return PathText(os.path.dirname(os.path.normpath(self.call.path(str(owner))))) if known else UNKNOWN
        index = getattr(node.slice, "value", None)
        if self._name(node.value) == "os.environ":
            return self.call.scope.text(str(index)) or UNKNOWN
        return owner[index] if isinstance(owner, list) and isinstance(index, int) and index < len(owner) else UNKNOWN

    def _statement(self, node: object) -> None:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            self.imported.update({alias.asname or alias.name: module + alias.name for alias in node.names})
        elif isinstance(node, ast.Assign):
            self.variables.update(dict.fromkeys(map(self._name, node.targets), self.value(node.value)))
        elif isinstance(node, ast.withitem):
            self.variables[self._name(node.optional_vars)] = self.value(node.context_expr)
        elif isinstance(node, ast.For):
            items = self.value(node.iter)
            for item in items if isinstance(items, list) and items else [UNKNOWN]:
                self.call.walker.budget.spend("commands")
                self.variables[self._name(node.target)] = item
                self._statement(node.body)
        elif isinstance(node, list):
            for child in node:
                self.value(child)
        elif isinstance(node, ast.arg):
            self.variables[node.arg] = UNKNOWN
        elif isinstance(node, ast.AST):
            self._statement([getattr(node, field, None) for field in node._fields])
        self.variables.pop("", None)

    def _name(self, node: object) -> str:
        if isinstance(node, ast.Name):
            return self.imported.get(node.id, node.id)
        if isinstance(node, ast.Call) and self._name(node.func) == "__import__" and node.args:
            return str(getattr(node.args[0], "value", ""))
        return f"{owner}.{node.attr}" if isinstance(node, ast.Attribute) and (owner := self._name(node.value)) else ""

    def _call(self, node: ast.Call) -> str | list[str]:
        name = self._name(node.func)
        owner = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else UNKNOWN
        values = [self.value(arg) for arg in node.args]
        keywords = {keyword.arg: self.text(keyword.value) for keyword in node.keywords}
        if isinstance(owner, PathText) and isinstance(node.func, ast.Attribute):
            name, values = f".{node.func.attr}", [owner, *values]
        texts = [value if isinstance(value, str) else UNKNOWN for value in values]
        first = texts[0] if texts else keywords.get("file") or keywords.get("path") or ""
        if name in _AS_COMMANDS:
            command = _AS_COMMANDS[name].split()
            self.call.run([*command, "--", first, *texts[1 : 1 + (command[0] in ("mv", "cp"))]])
        elif name in _OPENS:
            mode = keywords.get("mode") or "".join(texts[1:2])
            self.call.affect("write" if set(mode) & set("wax+") else "read", [first])
        elif name in _RUNS and values:
            scope = self.call.child(keywords.get("cwd", ""))
            if isinstance(values[0], list):
                self.call.run(values[0], scope, stdin="")
            else:
                self.call.run_script(first, scope, stdin="")
        elif name in _SENDS:
            self.call.run(["curl", "-X", name.rpartition(".")[2], "--", first or keywords.get("url", UNKNOWN)])
        elif name == "os.chdir":
            self.call.scope.change_folder(first)
        elif name in ("exec", "eval") and first == FETCHED:
            self.call.runs_unread_text()
        return FETCHED if owner == FETCHED or name.endswith(_FETCHES) else self._result(name, first, texts)

    def _result(self, name: str, first: str, texts: list[str]) -> str | list[str]:
        scope = self.call.scope
        if name in ("pathlib.Path", "os.path.join", ".joinpath"):
            path = self._joined(os.path.join(*texts or ["."]))
            return path if name == "os.path.join" else PathText(path)
        if name in ("os.path.expanduser", ".expanduser"):
            return type(first)(scope.text("HOME") + first[1:] if first.startswith("~") else first)
        if name in ("os.getenv", "os.environ.get"):
            return scope.text(first) or UNKNOWN
        if name in ("glob.glob", ".glob") and UNKNOWN not in "".join(texts):
            return [PathText(p) for p in find_matches(os.path.join(*texts), scope.cwd, self.call.walker.budget)]
        if name in _SAME_PATH:
            return first if name.startswith(".") else str(first)
        temp = scope.text("TMPDIR")
        folders = {"pathlib.Path.home": scope.text("HOME"), "pathlib.Path.cwd": scope.cwd, "os.getcwd": scope.cwd}
        folders.update({"tempfile.gettempdir": temp, **dict.fromkeys(_TEMPORARY, f"{temp}/tmpXXXXXX")})
        return (PathText if name.startswith("pathlib") else str)(folders.get(name, UNKNOWN))
