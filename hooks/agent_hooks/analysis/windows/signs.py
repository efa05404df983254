"""Signs that a command is PowerShell or cmd. Some hosts call their shell tool bash on Windows too."""

from __future__ import annotations

from ...model.effects import Risk, Run
from ...support.paths import has_drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.effects import Effect

_VERBS = frozenset(
    "add clear compare compress convert convertfrom convertto copy expand export foreach format get import initialize "
    "invoke join measure move new out pop publish push remove rename resolve restart select send set sort split start "
    "stop tee test wait where write".split()
)
_NAMES = frozenset("rd del erase ri gci gi gc sc ac ni md mi cpi move copy ren iwr irm iex sls spps gps saps".split())
_NAMES |= {"try", "robocopy", "xcopy"}
_EXTENSIONS = (".cmd", ".bat", ".ps1", ".exe", ".com")
_ALIASES = ("rm", "rmdir", "cp", "mv", "cat", "type", "cd", "mkdir", "ls", "dir", "kill", "curl", "wget")
_PARAMETERS = ("-recurse", "-force", "-path", "-literalpath", "-destination", "-name", "-uri", "-method")
_CMD_COMMANDS = ("rd", "rmdir", "del", "erase", "copy", "move", "cd", "dir")
_SWITCHES = ("/s", "/q", "/f", "/d", "/y", "/s/q", "/b")
_STARTS_IN_CMD = ("if exist ", "if not exist ", "for /", "for %", "@echo ", "rd/", "del/", "rmdir/")
_IN_POWERSHELL = ("$env:", "]::", "@'\n", '@"\n', "`n", "$_.", "$lastexitcode", "$null", "\nif (", "\nforeach (")


def is_unparsed(effect: Effect) -> bool:
    return isinstance(effect, Risk) and effect.rule == "exec.unparsed"


def is_cmdlet(name: str) -> bool:
    verb, _, noun = name.lower().partition("-")
    return verb in _VERBS and noun.isalnum()


def other_language(command: str, as_bash: list[Effect], cwd: str) -> str:
    """Either "powershell" or "cmd", or empty where nothing speaks against bash."""
    text = f"\n{command}".lower().replace("\r", "")
    if any(map(is_unparsed, as_bash)):
        words = text.translate(dict.fromkeys(map(ord, "(){};|&\"'"), " ")).split()
        has_word = any(_is_windows_command(word) or _is_windows_path(word) for word in words)
        has_syntax = any(sign in text for sign in _IN_POWERSHELL) or text.startswith(("\n& ", "\n[", "\n<#"))
        has_syntax = has_syntax or (text.startswith("\n$") and text[2:3].isalpha())
        is_foreign = has_word or has_syntax or has_drive(cwd)
    else:
        is_foreign = any(_shows_windows(effect) for effect in as_bash if isinstance(effect, Run))
    if not is_foreign and not text[1:].startswith(_STARTS_IN_CMD):
        return ""
    return "cmd" if _is_cmd(text) else "powershell"


def _is_windows_command(name: str) -> bool:
    return name in _NAMES or is_cmdlet(name) or name.endswith(_EXTENSIONS)


def _is_windows_path(word: str) -> bool:
    """Outside quotes, bash has no use for a backslash before a letter."""
    return (
        any(part[:1].isalnum() for part in word[1:].split("\\")[1:])
        or word.startswith((".\\", "..\\", "~\\"))
        or word[1:3] == ":\\"
    )


def _shows_windows(run: Run) -> bool:
    name, source = run.target.lower(), run.origin.source.lower()
    words = [word.strip("\"'") for word in source.split()]
    is_assignment = source.startswith("$") and "=" in "".join(words[:2])
    is_expression = (source.startswith(("'", '"')) and " " in name) or (source.startswith("[") and "]::" in source)
    if _is_windows_command(name) or is_assignment or is_expression or "$env:" in source:
        return True
    is_first = words[:1] == [name]  # else the words are another program's, as in `find . -name x -exec rm`
    if is_first and name in _CMD_COMMANDS and any(word in _SWITCHES for word in words):
        return True
    is_an_alias = is_first and name in _ALIASES
    if is_an_alias and any(word in _PARAMETERS or has_drive(word) or _has_cmd_variable(word) for word in words):
        return True
    has_paths_only = is_an_alias and name not in ("curl", "wget")
    return "\\" in source and any(map(_is_windows_path, words if has_paths_only else _outside_quotes(source).split()))


def _outside_quotes(source: str) -> str:
    chars, quote = [], ""
    for char in source.replace('\\"', ""):
        if char in "'\"" and quote in ("", char):
            quote = "" if quote else char
        elif not quote:
            chars.append(char)
    return "".join(chars)


def _has_cmd_variable(word: str) -> bool:
    name = word.split("%")[1] if word.count("%") == 2 else ""
    return len(name) > 2 and name.isidentifier()


def _is_cmd(text: str) -> bool:
    if "$" in text or "<<" in text or ";" in _outside_quotes(text) or any(map(is_cmdlet, text.split())):
        return False
    for statement in text.replace("&", "\n").splitlines():
        first, second = [*statement.split(), "", ""][:2]
        if statement.lstrip().startswith(_STARTS_IN_CMD) or (first in _CMD_COMMANDS and second in _SWITCHES):
            return True
    return any(map(_has_cmd_variable, text.split()))
