"""Plain file and shell calls in inline Node, and the look-alikes in Perl, Ruby and PHP. Read from tokens."""

from __future__ import annotations

import os
import re

from ...effects import UNKNOWN
from ...web import request_effect
from ..escapes import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_TOKEN = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(["'`])(?:\\.|(?!\1)[^\\])*\1?|[\w$]+|\S""", re.DOTALL)
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
_AS_COMMANDS = {
    **dict.fromkeys(
        ["readFile", "createReadStream", "readTextFile", "readfile", "file_get_contents", "File.read"], "cat"
    ),
    **dict.fromkeys(["writeFile", "appendFile", "createWriteStream", "writeTextFile", "truncate"], "touch"),
    **dict.fromkeys(["file_put_contents", "File.write", "Bun.write"], "touch"),
    **dict.fromkeys(["rm", "rmdir", "unlink", "File.delete"], "rm"),
    **dict.fromkeys(["rm_rf", "rm_r", "rmtree", "remove_tree", "rimraf"], "rm -r"),
    **dict.fromkeys(["copyFile", "cp"], "cp"),
    "rename": "mv",
    "mkdir": "mkdir",
}
_RUNS = ("exec", "system", "shell_exec", "spawn", "execFile")
_SENDS = ("fetch", "axios.post", "axios.put", "axios.patch", "axios.delete")
_FETCHES = ("fetch", "atob", "base64", "base64_decode", "decode_base64")
_KNOWN = {*_AS_COMMANDS, *_RUNS, *_SENDS, "open", "require", "eval"}
_ARGUMENT_TOKENS = 200
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")


def scan(call: Call, code: str, backticks_run: bool) -> None:
    scanner = _Scanner(call)
    tokens = [match[0] for match in _TOKEN.finditer(code) if not match[0].startswith(("//", "/*"))]
    call.walker.budget.spend("words", len(tokens) // 10)
    for index, (token, following) in enumerate(zip(tokens, [*tokens[1:], ";"])):
        name = token.removesuffix("Sync")
        qualified = "".join(tokens[max(index - 2, 0) : index + 1])
        if backticks_run and token.startswith("`") and token.endswith("`"):
            call.run_script(token[1:-1], stdin="")
        elif following == "=" and token.isidentifier():
            scanner.variables[token] = scanner.value(_arguments(tokens, index + 2)[0])
        elif following[0] in "(\"'" and name.isidentifier():
            # `pattern.exec(text)` is a regular expression, and its text is no command.
            if token != "exec" or qualified.startswith((")", "cp", "child")) or "." not in qualified:
                start = index + 2 if following == "(" else index + 1
                scanner.judge(qualified if qualified in _KNOWN else name, tokens, start)
    call.output = UNKNOWN


def _arguments(tokens: list[str], start: int) -> list[list[str]]:
    """The comma-separated expressions from `start` to the end of their call or statement."""
    found: list[list[str]] = [[]]
    depth = 0
    for token in tokens[start : start + _ARGUMENT_TOKENS]:
        depth += (token in _OPENERS) - (token in _CLOSERS)
        last = found[-1][-1] if found[-1] else "+"
        new_statement = token.isidentifier() and last not in ("+", ".", ":")
        if depth < 0 or (depth == 0 and (token == ";" or new_statement)):
            break
        if depth == 0 and token == ",":
            found.append([])
        else:
            found[-1].append(token)
    return found


class _Scanner:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.variables = {"__dirname": call.scope.cwd}

    def judge(self, name: str, tokens: list[str], start: int) -> None:
        if name not in _KNOWN:
            return
        arguments = _arguments(tokens, start)
        first, second = self.value(arguments[0]), arguments[1] if arguments[1:] else []
        if name in _AS_COMMANDS:
            command = ["rm", "-r"] if name in ("rm", "rmdir") and "recursive" in second else _AS_COMMANDS[name].split()
            paths = [first, self.value(second)] if command[0] in ("cp", "mv") else [first]
            self.call.act_as(*command, "--", *paths)
        elif name == "open":
            self.call.affect("write" if self.value(second).startswith(("w", "a", "r+")) else "read", [first])
        elif name == "eval":
            if any(token.strip("'\"") in _FETCHES for token in arguments[0]):
                self.call.runs_unread_text()
        elif name == "require":
            self.call.affect("read", [first] if first.endswith(".json") else [])
        elif name in _SENDS:
            self._request(name, first, second)
        elif second[:1] == ["["]:
            self.call.run([first, *map(self.value, _arguments(second, 1))], self.call.child(), stdin="")
        elif name == "system" and second:
            self.call.run([self.value(argument) for argument in arguments], self.call.child(), stdin="")
        else:
            self.call.run_script(first, stdin="")

    def _request(self, name: str, url: str, settings: list[str]) -> None:
        words = [token.strip("'\"`") for token in settings]
        stated = "".join(words[words.index("method") + 2 :][:1]) if "method" in words else "GET"
        method = stated if name == "fetch" else name.partition(".")[2]
        if effect := request_effect(method, url, ["".join(words)]):
            self.call.add(effect)

    def value(self, tokens: list[str]) -> str:
        terms: list[list[str]] = [[]]
        depth = 0
        for token in tokens:
            depth += (token in _OPENERS) - (token in _CLOSERS)
            if token == "+" and depth == 0:
                terms.append([])
            else:
                terms[-1].append(token)
        text = "".join(map(self._term, terms))
        self.call.walker.budget.spend("expanded characters", len(text))
        return text

    def _term(self, tokens: list[str]) -> str:
        scope, written = self.call.scope, "".join(tokens)
        if len(tokens) == 1 and written[0] in "'\"`":
            text = unescape(written[1:-1])
            return _PLACEHOLDER.sub(self._placeholder, text) if written[0] == "`" else text
        if written.startswith("process.env."):
            return scope.text(tokens[-1]) or UNKNOWN
        for index, token in enumerate(tokens[:8]):
            if token in ("join", "resolve", "mkdtempSync") and tokens[index + 1 : index + 2] == ["("]:
                parts = [self.value(argument) for argument in _arguments(tokens, index + 2)]
                return os.path.join(*parts) if token == "resolve" else "/".join(parts)
        folders = {"homedir()": scope.text("HOME"), "tmpdir()": scope.text("TMPDIR"), "cwd()": scope.cwd}
        return folders.get(written.rpartition(".")[2]) or self.variables.get(written, UNKNOWN)

    def _placeholder(self, match: re.Match[str]) -> str:
        return self.value([token[0] for token in _TOKEN.finditer(match[1])])
