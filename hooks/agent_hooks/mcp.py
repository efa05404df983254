"""Works out an MCP tool's effects from its name and arguments, which is all that a hook sees."""

from __future__ import annotations

import os

from . import jsonio
from .effects import Effect, tool_path
from .folders import from_host, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_READS = set("get read search fetch query view describe find show download check count preview open cat grep".split())
_LISTS = set("list ls stat info tree exists".split())
_DELETES = set("delete remove rm unlink trash".split())
_SENDS_FILES = set("upload attach send post comment reply".split())
_WRITES = _DELETES | _SENDS_FILES
_WRITES |= set("create update comment write edit save add set put patch append insert replace move rename copy".split())
_WRITES |= set("reply publish merge push close archive assign submit invite share transition cancel deploy".split())
_WRITES |= set("approve upsert fork destroy drop refund forward schedule modify reopen react notify tweet".split())
_WRITES |= set("revoke terminate purge dismiss trigger rerun".split())
# Also nouns, so a verb at the end of the name outranks them: `merge_request_list`, `check_run_create`.
_NOUNS = set("merge post comment deploy schedule refund invite trigger list check view".split())
_FINAL_VERBS = set("get list read search create delete remove".split())
_PRIVATE = set("browser playwright puppeteer devtools memory ide git serena sequential thinking".split())
_DATABASES = set("sql postgres postgresql pg mysql sqlite database db supabase neon snowflake bigquery".split())
_RUNS = set("run exec execute shell bash terminal command process".split())
_FILE_WORDS = set("file files filesystem fs directory dir folder".split())
_REMOTE_KEYS = set("owner repo repository bucket project_id projectId drive_id site_id url host".split())
_REMOTE_KEYS |= set("merge_request_iid pull_number issue_number channel channel_id".split())
_PATH_KEYS = (
    *("path", "paths", "file_path", "file_paths", "filePath", "filepath", "file", "files", "filename"),
    *("relative_path", "pathInProject", "attachment", "attachments"),
)
_SOURCE_KEYS = ("source", "src", "source_path", "old_path", "from_path")
_TARGET_KEYS = ("destination", "dest", "destination_path", "new_path", "to_path", "output_path", "target_path")


def _words(name: str) -> list[str]:
    spaced = (f" {char}" if char.isupper() and before.islower() else char for before, char in zip(f" {name}", name))
    return "".join(char if char[-1].isalnum() else " " for char in spaced).lower().split()


def _strings(arguments: dict[str, Any], keys: tuple[str, ...]) -> list[str]:
    values = [arguments.get(key) for key in keys]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if item and isinstance(item, str)]


def _verb(words: list[str]) -> str:
    verbs = [word for word in words if word in _READS | _LISTS | _WRITES]
    if not verbs:
        return ""
    if "and" in words or "or" in words:  # find_and_replace
        return next((verb for verb in verbs if verb in _WRITES), verbs[0])
    if verbs[0] in _NOUNS and words[-1] in _FINAL_VERBS:
        return words[-1]
    return words[-1] if verbs[0] in _READS and words[-1] in _LISTS else verbs[0]  # get_file_info


def _quoted(words: list[str]) -> list[str]:
    return ["'" + word.replace("'", "'\\''") + "'" for word in words]


class McpCall:
    def __init__(self, name: str, arguments: dict[str, Any], cwd: str) -> None:
        self.name, self.arguments, self.cwd = name, arguments, cwd
        self.words = set(_words(name))
        self.verb = _verb(_words(name.split("__", 2)[-1]))
        self.is_shell = not self.words.isdisjoint(_RUNS)

    def command(self) -> tuple[str, str]:
        """The shell command that it carries, and the folder to run that in."""
        words = _strings(self.arguments, ("command", "cmd"))
        if len(words) > 1:
            words = _quoted(words)
        if words and self.is_shell:
            words += _quoted(_strings(self.arguments, ("args",)))
        folders = _strings(self.arguments, ("cwd", "workdir", "working_directory", "directory"))
        return " ".join(words), join(self.cwd, folders[0]) if folders else self.cwd

    def effects(self) -> list[Effect]:
        files = self._file_effects()
        is_local = any(effect.kind != "read" for effect in files) or not self.words.isdisjoint(_PRIVATE)
        runs_command = self.is_shell and self.command()[0]
        kind = "send" if self.verb in _WRITES and not is_local and not runs_command else "call"
        payload = [f"{key}={jsonio.dumps(v[:2000] if isinstance(v, str) else v)}" for key, v in self.arguments.items()]
        own = Effect(kind, self.name, rule="outbound.mcp", detail=self.name.split("__", 2)[-1], args=payload)
        return [*files, *self._sql_effects(), *self._http_effects(payload), own]

    def _file_effects(self) -> list[Effect]:
        if self.verb in _LISTS or (self.verb not in _SENDS_FILES and not _REMOTE_KEYS.isdisjoint(self.arguments)):
            return []
        changes = self.verb in _WRITES - _SENDS_FILES
        kind = "delete" if self.verb in _DELETES else "write" if changes else "read"
        source_kind = "move" if self.verb in ("move", "rename") else "read"
        named = [(source_kind if self.verb == "copy" else kind, _PATH_KEYS), (source_kind, _SOURCE_KEYS)]
        if self.verb not in _SENDS_FILES:
            named.append(("write", _TARGET_KEYS))
        effects = []
        for kind, keys in named:
            for text in map(from_host, _strings(self.arguments, keys)):
                path = tool_path(text, self.cwd)
                if kind == "read" or self._is_local(text, path):
                    effects.append(Effect(kind, path, recursive=kind in ("delete", "move") and os.path.isdir(path)))
        return effects

    def _is_local(self, text: str, path: str) -> bool:
        """A wiki's "/team/page" is not a file here."""
        if "://" in text or "\n" in text:
            return False
        folder_exists = "/" in text.strip("/") and os.path.isdir(os.path.dirname(path))
        has_extension = "." in os.path.basename(text) and "@" not in text and not text.startswith("/")
        return not self.words.isdisjoint(_FILE_WORDS) or folder_exists or has_extension or os.path.lexists(path)

    def _sql_effects(self) -> list[Effect]:
        from .sql import sql_effects

        is_database = not self.words.isdisjoint(_DATABASES) and "search" not in self.words
        keys = ("sql", "query", "statement") if is_database else ("sql",)
        return [effect for text in _strings(self.arguments, keys) for effect in sql_effects(text)]

    def _http_effects(self, payload: list[str]) -> list[Effect]:
        from .web import request_effect

        methods, urls = _strings(self.arguments, ("method",)), _strings(self.arguments, ("url",))
        return [effect for method, url in zip(methods, urls) if (effect := request_effect(method, url, payload))]
