"""Plain file and shell calls in inline Node, and the look-alikes in Perl, Ruby and PHP. Read from tokens."""

from __future__ import annotations

import os
import re

from ...model.effects import UNKNOWN
from .. import traces
from ..escapes import unescape
from ..web import request_effect
from . import orm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_TOKEN = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(["'`])(?:\\.|(?!\1)[^\\])*\1?|[\w$]+|\S""", re.DOTALL)
_PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
_AS_COMMANDS = {
    **dict.fromkeys(
        ["readFile", "createReadStream", "readTextFile", "readfile", "file_get_contents", "File.read"], "cat"
    ),
    **dict.fromkeys(["writeFile", "createWriteStream", "writeTextFile", "truncate"], "truncate"),
    "appendFile": "tee -a",
    **dict.fromkeys(["file_put_contents", "File.write", "Bun.write"], "truncate"),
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
_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def scan(call: Call, code: str, backticks_run: bool) -> None:
    orm.scan(call, code)
    scanner = _Scanner(call, code)
    tokens = [match[0] for match in _TOKEN.finditer(code) if not match[0].startswith(("//", "/*"))]
    call.budget.words.spend(len(tokens) // 10)
    for index, (token, following) in enumerate(zip(tokens, [*tokens[1:], ";"])):
        name = token.removesuffix("Sync")
        qualified = "".join(tokens[max(index - 2, 0) : index + 1])
        if backticks_run and token.startswith("`") and token.endswith("`"):
            call.run_bash(token[1:-1], stdin="")
        elif following == "=" and token.isidentifier():
            scanner.variables[token] = scanner.value(_arguments(tokens, index + 2)[0])
        elif following[0] in "(\"'" and name.isidentifier():
            # `pattern.exec(text)` is a regular expression, and its text is no command.
            if token != "exec" or qualified.startswith((")", "cp", "child")) or "." not in qualified:
                start = index + 2 if following == "(" else index + 1
                with call.branch():  # tokens do not show whether it is reached
                    scanner.judge(qualified if qualified in _KNOWN else name, tokens, start)
    call.output = UNKNOWN


def _arguments(tokens: list[str], start: int) -> list[list[str]]:
    """The comma-separated expressions from `start` to the end of their call or statement."""
    found: list[list[str]] = [[]]
    depth = 0
    for token in tokens[start : start + _ARGUMENT_TOKENS]:
        depth += _DEPTH_CHANGES.get(token, 0)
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
    def __init__(self, call: Call, code: str) -> None:
        self.call = call
        self.code = code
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
            opens = self.call.write if self.value(second).startswith(("w", "a", "r+")) else self.call.read
            opens(first)
        elif name == "eval":
            if any(token.strip("'\"") in _FETCHES for token in arguments[0]):
                self.call.runs_unread_text()
        elif name == "require":
            if first.endswith(".json"):
                self.call.read(first)
        elif name in _SENDS:
            self._request(name, first, second)
        elif second[:1] == ["["]:
            self.call.run([first, *map(self.value, _arguments(second, 1))], self.call.child_scope(), stdin="")
        elif name == "system" and second:
            self.call.run([self.value(argument) for argument in arguments], self.call.child_scope(), stdin="")
        else:
            self.call.run_bash(first, stdin="")

    def _request(self, name: str, url: str, settings: list[str]) -> None:
        words = [token.strip("'\"`") for token in settings]
        stated = next((value for key, value in zip(words, words[2:]) if key == "method"), "GET")
        method = stated if name == "fetch" else name.partition(".")[2]
        if effect := request_effect(method, url, ["".join(words)]):
            self.call.add(effect)

    def value(self, tokens: list[str]) -> str:
        terms: list[list[str]] = [[]]
        depth = 0
        for token in tokens:
            depth += _DEPTH_CHANGES.get(token, 0)
            if token == "+" and depth == 0:
                terms.append([])
            else:
                terms[-1].append(token)
        text = traces.concat(map(self._term, terms))
        self.call.budget.characters.spend(len(text))
        return text

    def _term(self, tokens: list[str]) -> str:
        scope, written = self.call.scope, "".join(tokens)
        if len(tokens) == 1 and written[0] in "'\"`":
            text = traces.literal_in(self.code, unescape(written[1:-1]))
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
