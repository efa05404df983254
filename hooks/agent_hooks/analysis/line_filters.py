"""How much of a line gets through `cut`, `sed`, `awk` or `grep`. Loaded only when they are given a secret file.

Some commands pick whole lines, and then one cuts them short. What follows that one cannot show more.
"""

from __future__ import annotations

import re

from ..model.effects import UNKNOWN
from .options import Options
from .programs import usual_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_COUNTERS = ("wc", "sha256sum", "sha1sum", "shasum", "md5sum", "md5", "cksum", "cmp")
_WRITE_NO_FILE = ("cat", "head", "tail", "grep", "egrep", "cut", "tr")
# Each with the options under which its output is whole lines of its input.
_PASS_LINES_ON = {"cat": "", "tac": "", "sort": "-u -r -f", "uniq": "", "head": "-n", "tail": "-n"}
_GREP_OPTIONS = "-e -E -P -F -i -v -o -h -H -n -N -s -a -w -r -m -c -q -l --color --only-matching --no-filename"
_EXPORT = re.compile(r"^\s*export\s+")
_DROPS_EXPORT = re.compile(r"s/\^?export(?: [*+]?|\\s[*+])//")
_LONGEST_SEARCHED = 500
_CLASSES = {"alpha": "A-Za-z", "alnum": "A-Za-z0-9", "upper": "A-Z", "lower": "a-z", "digit": "0-9", "space": r"\s"}
_SED_COMMAND = re.compile(
    r"\s*(?:/(?P<dropped>[^/]*)/d|s(?P<mark>[/|#,:@])(?P<old>.*?)(?P=mark)(?P<new>.*?)(?P=mark)[gp]*)\s*(?:;|\n|$)"
)
_AWK_PROGRAM = re.compile(
    r'\s*(?P<begin>BEGIN\s*\{\s*FS\s*=\s*"=";?\s*\})?(?P<test>[^{};]*)\{\s*printf?(?P<items>[^{}]*)\}\s*'
)
_AWK_WITHOUT_VALUES = re.compile(
    r'"(?:[^"\\]|\\[nt])*"|[=!]=|length\(\$[02]\)|\$2\s*(?:[=!]=\s*""|(?=\?))|\$1(?![\d.eE])|\bN[FR]\b'
)
_JQ_KEYS = re.compile(
    r'(?:\.\|)?(?:keys(?:_unsorted)?(?:\[\]|\|(?:\.\[\]|length|join\("[,\\n]*"\)))?|length|empty|type|has\("\w+"\))'
)


class _NotUnderstood(Exception):
    pass


class LineFilter:
    def __init__(self) -> None:
        self.shows_nothing = False  # only a count, a digest or an exit code
        self.shows_json_keys = False
        self._tests: list[Callable[[str], object]] = []
        self._cut: Callable[[str], int] | None = None  # how long a start of the line it shows, at most
        self._labels = [""]  # what may stand before each line by now
        self._may_lack_export = False

    @classmethod
    def of(cls, commands: Sequence[Sequence[str]]) -> LineFilter | None:
        """For the stages of a pipeline. None if they may show whole lines, or anything else."""
        found = cls()
        stages = [(usual_name(program.rpartition("/")[2]), args) for program, *args in commands]
        if _ends_in_a_count(stages):
            found.shows_nothing = True
            return found
        try:
            for program, args in stages:
                found._add(program, args)
                if found._cut or found.shows_json_keys:
                    return found
        except (_NotUnderstood, re.error):
            pass
        return None

    def shown(self, line: str) -> str:
        """The start of the line, up to the last character that gets through."""
        if self._cut is None or not all(test(line) for test in self._tests):
            return ""
        hidden = min(len(form) - self._cut(form) for form in self._forms(line))
        return line[: max(0, len(line) - hidden)]

    def _forms(self, line: str) -> list[str]:
        """What the line may have become on its way. Each ends as the line does."""
        bodies = [line, _EXPORT.sub("", line)] if self._may_lack_export else [line]
        return [label + body for label in self._labels for body in bodies]

    def _add(self, program: str, args: list[str]) -> None:
        if program in _PASS_LINES_ON:
            without_count = [arg for arg in args if not arg[1:].isdecimal()]  # as in `head -5`
            if len(_options(without_count, "-n", _PASS_LINES_ON[program]).operands) > 1 and program == "uniq":
                raise _NotUnderstood  # uniq writes to its second operand
        elif program in ("grep", "egrep", "rg"):
            self._grep(program, _options(args, "-e -m", _GREP_OPTIONS))
        elif program == "cut":
            options = _options(args, "-d -f --delimiter --fields", "-d -f -s --delimiter --fields")
            if (options.value("-d --delimiter"), options.values("-f --fields")) != ("=", ["1"]):
                raise _NotUnderstood
            self._cut = _before_equals
            if options.has("-s"):
                self._pick(re.compile("="))
        elif program == "sed":
            self._sed(_options(args, "-e", "-e -E -r -n"))
        elif program in ("awk", "gawk", "mawk"):
            self._awk(_options(args, "-F", "-F"))
        elif program == "jq" and _JQ_KEYS.fullmatch(_options(args, "", "-r -c -e -S -M").operand(0).replace(" ", "")):
            self.shows_json_keys = True
        else:
            raise _NotUnderstood

    def _pick(self, pattern: re.Pattern[str], inverted: bool = False) -> None:
        self._tests.append(lambda line: any(bool(pattern.search(form)) != inverted for form in self._forms(line)))

    def _grep(self, program: str, options: Options) -> None:
        if (program == "rg" and options.has("-r")) or (options.has("-w") and options.has("-v -o --only-matching")):
            raise _NotUnderstood
        texts = options.values("-e") or options.operands[:1]
        files = options.operands if options.has("-e") else options.operands[1:]
        is_cut = options.has("-o --only-matching")
        if not is_cut and any(UNKNOWN in text for text in texts):
            texts, inverted = [""], False  # any line may get through
        else:
            inverted = options.has("-v")
        is_extended = program != "grep" or options.has("-E -P")
        sources = [re.escape(text) if options.has("-F") else _regex(text, is_extended) for text in texts]
        pattern = re.compile("|".join(sources), re.IGNORECASE if options.has("-i") else 0)
        if is_cut:
            if inverted:
                raise _NotUnderstood
            self._cut = lambda line: _end_of_last_match(pattern, line)
            return
        self._pick(pattern, inverted)
        if options.has("-n -H") or ((len(files) > 1 or options.has("-r")) and not options.has("-h --no-filename")):
            self._labels = ["", "1:", "file:1:"]

    def _sed(self, options: Options) -> None:
        script, commands = "\n".join(options.values("-e") or options.operands[:1]), []
        while script:
            command = _SED_COMMAND.match(script)
            if not command or (command["mark"] and f"\\{command['mark']}" in command[0]):
                raise _NotUnderstood
            if command["mark"] and command["mark"] in command["new"]:
                raise _NotUnderstood  # a flag that is not known, such as `w`
            commands.append(command)
            script = script[command.end() :]
        is_extended = options.has("-E -r")
        for command in commands:
            if _DROPS_EXPORT.fullmatch(command[0].strip("; \n")):
                self._may_lack_export = True
            elif command["mark"]:
                old = re.compile(_regex(command["old"], is_extended))
                if options.has("-n") and command is commands[-1]:
                    self._pick(old)
                self._cut = _replacing(old, command["new"])
                return
            else:
                self._pick(re.compile(_regex(command["dropped"], is_extended)), inverted=True)
        if options.has("-n"):
            raise _NotUnderstood

    def _awk(self, options: Options) -> None:
        program = _AWK_PROGRAM.fullmatch(options.operand(0))
        if not program or not (program["begin"] or options.value("-F") == "="):
            raise _NotUnderstood
        items, test = program["items"].strip("; "), program["test"].strip()
        rest = _AWK_WITHOUT_VALUES.sub("", f"{re.sub('/[^/]*/', '', test)} {items}")
        sets_variables = any("=" in operand for operand in options.operands[1:])
        if not items or "\n" in items + test or sets_variables or re.search(r"[^\s\d,()?:!&>~]", rest):
            raise _NotUnderstood
        for negation, text in re.findall(r"(?:^|&&)\s*(!?)/([^/]*)/\s*(?=&&|$)", "" if "?" in rest else test):
            self._pick(re.compile(_regex(text, is_extended=True)), inverted=bool(negation))
        self._cut = _before_equals


def _options(args: list[str], valued: str, understood: str) -> Options:
    options = Options(args, valued)
    if not set(options.names) <= set(understood.split()):
        raise _NotUnderstood
    return options


def _ends_in_a_count(stages: list[tuple[str, list[str]]]) -> bool:
    for program, args in stages:
        if program in _COUNTERS:
            return set(Options(args).names) <= ({"-s"} if program == "cmp" else {"-l", "-c", "-w", "-m", "-a"})
        if program in ("grep", "egrep", "rg") and Options(args, "-e -f -m -g -t").has("-c -q -l"):
            return True
        if program not in _WRITE_NO_FILE:
            break
    return False


def _end_of_last_match(pattern: re.Pattern[str], line: str) -> int:
    """Of two alternatives grep takes the longer, and Python the first."""
    if "|" not in pattern.pattern:
        return max((match.end() for match in pattern.finditer(line) if match[0]), default=0)
    if len(line) > _LONGEST_SEARCHED:
        return len(line)
    starts = [start for start in range(len(line)) if pattern.match(line, start)]
    ends = (end for start in starts for end in range(start + 1, len(line) + 1) if pattern.fullmatch(line, start, end))
    return max(ends, default=0)


def _before_equals(line: str) -> int:
    return len(line.partition("=")[0])


def _replacing(old: re.Pattern[str], new: str) -> Callable[[str], int]:
    kept_groups = [int(number) for number in re.findall(r"\\(\d)", new)] + ([0] if "&" in new else [])
    if not old.pattern or UNKNOWN in new or max(kept_groups, default=0) > old.groups:
        raise _NotUnderstood

    def shown_length(line: str) -> int:
        match = old.search(line)
        if not match or match.end() < len(line):
            return len(line)
        return max([match.start(), *map(match.end, kept_groups)])

    return shown_length


def _regex(text: str, is_extended: bool) -> str:
    """In Python's spelling."""
    for name, members in _CLASSES.items():
        text = text.replace(f"[:{name}:]", members)
    if not is_extended:
        text = re.sub(r"\[\^?\]?[^]]*\]|\\.|[(){}|+?]", _swap_escape, text)
    may_take_ages = re.search(r"\)[*+{]", text)
    if may_take_ages or re.search(rf"{UNKNOWN}|\[\[|\\[<>]|[*+?}}][?+]", text):
        raise _NotUnderstood
    return text


def _swap_escape(match: re.Match[str]) -> str:
    """In a basic expression these characters are special only after a backslash."""
    token = match[0]
    if len(token) == 1:
        return f"\\{token}"
    return token[1] if token[0] == "\\" and token[1] in "(){}|+?" else token
