"""Works out an MCP tool's effects from its name and arguments, which is all that a hook sees."""

from __future__ import annotations

import os

from ..model.effects import Delete, McpCall, Move, Overwrite, Read, Write
from ..support import jsonio
from ..support.paths import from_host, full_path, join
from .sql import sql_effects
from .targets import effect_on
from .web import request_effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..model.effects import Effect, PathEffect

_READS = set("get read search fetch query view describe find show download check count preview open cat grep".split())
_LISTS = set("list ls stat info tree exists".split())
_DELETES = set("delete remove rm unlink trash".split())
_SENDS_FILES = set("upload attach send post comment reply".split())
_WRITES = _DELETES | _SENDS_FILES
_WRITES |= set("create update write edit save add set put patch append insert replace move rename copy".split())
_WRITES |= set("publish merge push close archive assign submit invite share transition cancel deploy".split())
_WRITES |= set("approve upsert fork destroy drop refund forward schedule modify reopen react notify tweet".split())
_WRITES |= set("revoke terminate purge dismiss trigger rerun".split())
# These count only beside a service's name or an object of their own: `js_reset` and `place_details` change nothing.
_CHANGES_A_SERVICE = set("reset restore rollback apply pause truncate wipe flush flushall flushdb".split())
_SERVICES = set("prisma redis mongodb terraform kubernetes k8s kubectl helm aws gcloud azure vercel railway".split())
_MOVES_MONEY = {"place": {"order", "orders", "trade"}, "transfer": {"funds", "money"}, "withdraw": {"funds", "money"}}
_CLOUD_PROGRAMS = ("aws", "gcloud", "az", "kubectl")
# Also nouns, so a verb at the end of the name outranks them: `merge_request_list`, `check_run_create`.
_NOUNS = set("merge post comment deploy schedule refund invite trigger list check view".split())
_FINAL_VERBS = set("get list read search create delete remove".split())
_LOCAL_SERVERS = set("browser playwright puppeteer devtools memory ide git serena sequential thinking".split())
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
    """Of a name in snake_case, kebab-case or camelCase."""
    spaced = ""
    for char in name:
        if char.isupper() and spaced[-1:].islower():
            spaced += " "
        spaced += char if char.isalnum() else " "
    return spaced.lower().split()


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


def _shown(value: object) -> str:
    return jsonio.dumps(value[:2000] if isinstance(value, str) else value)


class McpTool:
    def __init__(self, name: str, arguments: dict[str, Any], cwd: str) -> None:
        self.name = name
        # Some servers wrap all their arguments in one object.
        wrapped = arguments.get("params") if len(arguments) == 1 else None
        self.arguments: dict[str, Any] = wrapped if isinstance(wrapped, dict) else arguments
        self.cwd = cwd
        self.words = set(_words(name))
        self.verb = _verb(_words(name.split("__", 2)[-1]))
        self.is_powershell = "powershell" in name.lower() or "pwsh" in self.words
        self.is_shell = self.is_powershell or not self.words.isdisjoint(_RUNS)

    @property
    def command(self) -> str:
        """The shell command that it carries, if any."""
        words = _strings(self.arguments, ("command", "cmd", "cli_command"))
        if not words and self.is_shell and self.arguments.get("args"):  # `run_gcloud_command` takes only arguments
            words = [program for program in _CLOUD_PROGRAMS if program in self.words][:1]
        if len(words) > 1:
            words = _quoted(words)
        if words and self.is_shell:
            words += _quoted(_strings(self.arguments, ("args",)))
        return " ".join(words)

    @property
    def command_folder(self) -> str:
        folders = _strings(self.arguments, ("cwd", "workdir", "working_directory", "directory"))
        return join(self.cwd, folders[0]) if folders else self.cwd

    def effects(self) -> list[Effect]:
        files = self._file_effects()
        is_local = any(not isinstance(effect, Read) for effect in files) or not self.words.isdisjoint(_LOCAL_SERVERS)
        runs_command = self.is_shell and bool(self.command)
        sends = (self.verb in _WRITES or self._changes_a_service()) and not is_local and not runs_command
        payload = [f"{key}={_shown(value)}" for key, value in self.arguments.items()]
        return [*files, *self._sql_effects(), *self._http_effects(payload), McpCall(self.name, payload, sends)]

    def _changes_a_service(self) -> bool:
        if self.verb:  # as in `get_restore_status`
            return False
        if any(verb in self.words and self.words & objects for verb, objects in _MOVES_MONEY.items()):
            return True
        return bool(self.words & _CHANGES_A_SERVICE and self.words & (_SERVICES | _DATABASES))

    def _file_effects(self) -> list[Effect]:
        if self.verb in _SENDS_FILES:
            return self._on_paths(Read, _PATH_KEYS + _SOURCE_KEYS)
        if self.verb in _LISTS or not _REMOTE_KEYS.isdisjoint(self.arguments):
            return []
        on_path: type[PathEffect] = Read
        if self.verb in _DELETES:
            on_path = Delete
        elif self.verb in _WRITES and self.verb != "copy":
            on_path = Overwrite if self.verb in ("write", "create") else Write
        on_source = Move if self.verb in ("move", "rename") else Read
        return [
            *self._on_paths(on_path, _PATH_KEYS),
            *self._on_paths(on_source, _SOURCE_KEYS),
            *self._on_paths(Overwrite, _TARGET_KEYS),
        ]

    def _on_paths(self, kind: type[PathEffect], keys: tuple[str, ...]) -> list[Effect]:
        effects: list[Effect] = []
        for text in map(from_host, _strings(self.arguments, keys)):
            path = full_path(text, self.cwd)
            if kind is Read or self._is_local(text, path):
                effects.append(effect_on(kind, path, recursive=kind in (Delete, Move) and os.path.isdir(path)))
        return effects

    def _is_local(self, text: str, path: str) -> bool:
        """A wiki's "/team/page" is not a file here."""
        if "://" in text or "\n" in text:
            return False
        folder_exists = "/" in text.strip("/") and os.path.isdir(os.path.dirname(path))
        has_extension = "." in os.path.basename(text) and "@" not in text and not text.startswith("/")
        return not self.words.isdisjoint(_FILE_WORDS) or folder_exists or has_extension or os.path.lexists(path)

    def _sql_effects(self) -> list[Effect]:
        is_database = not self.words.isdisjoint(_DATABASES) and "search" not in self.words
        keys = ("sql", "query", "statement", "statements", "sqlStatements") if is_database else ("sql",)
        return [effect for text in _strings(self.arguments, keys) for effect in sql_effects(text)]

    def _http_effects(self, payload: list[str]) -> list[Effect]:
        methods, urls = _strings(self.arguments, ("method",)), _strings(self.arguments, ("url",))
        return [effect for method, url in zip(methods, urls) if (effect := request_effect(method, url, payload))]
