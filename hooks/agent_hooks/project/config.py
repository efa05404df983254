"""The config: every key, with its default."""

from __future__ import annotations

from ..support.globs import Patterns, escape
from ..support.records import digest
from .decisions import Decisions
from .layers import FILE_NAME, LOCAL_FILE_NAME, Layer, added_up

__all__ = ["FILE_NAME", "LOCAL_FILE_NAME", "Check", "CommandRule", "Config", "Evidence", "HistoryBounds"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..support.records import Record
    from .config_schema import UnknownKey

DEFAULT_HISTORY = {"max_file_mb": 100, "max_total_mb": 2000, "days": 14}
_CHECKLIST = ["Is this the right target?", "Is the content final, and free of secrets?", "Did the user ask for this?"]
_PROMPT_WORDS = (
    "verify, audit, double-check, are you sure, 驗證, 验证, 檢查, 检查, 對齊, 对齐, 你確定, 你确定, 改好了嗎, 改好了吗"
)
_CLAIM_WORDS = (
    "all consistent, verification complete, verification is complete, all tests pass, all tests passed, "
    "all tests passing, all tests are passing, all tests now pass, all the tests pass, all checks pass, "
    "all checks passed, everything is consistent, 驗證完成, 验证完成, 已對齊, 已对齐, 全部一致, 驗證通過, 验证通过"
)
_TOPIC_WORDS = "PRD, spec, specification, flowchart, flow chart, 規格, 规格, 流程圖, 流程图, 需求文件, 需求文档"
_IGNORE_WORDS = "hook, trigger word, false positive, 觸發詞, 触发词, 誤觸, 误触, 假陽性, 假阳性"


class Config:
    def __init__(self, values: Any, layers: Sequence[Layer] | None = None) -> None:
        """`layers` are the files that the values come from. Without them, the values are checked here."""
        if layers is None:
            layers = [Layer("", FILE_NAME, is_the_repos=True)]
            layers[0].take(values)
        self.layers = layers
        self.is_set_by_the_repo = any(layer.is_the_repos and layer.values for layer in layers)
        self.unknown_keys: list[UnknownKey] = [key for layer in layers for key in layer.unknown_keys]
        context, paths, outbound = values.get("context", {}), values.get("paths", {}), values.get("outbound", {})
        self.notes: list[str] = context.get("notes", [])
        self.context_files: list[str] = context.get("files", [])
        self.branch_notes: dict[str, str] = context.get("branches", {})
        self.prompts = [PromptRule(entry) for entry in values.get("prompts", [])]
        self.protected_paths: list[str] = paths.get("protected", ["generated/"])
        self.secret_paths: list[str] = paths.get("secret", ["fixtures/sensitive/"])
        self.allowed_paths: list[str] = paths.get("allow", [])
        self.commands = [CommandRule(entry) for entry in values.get("commands", [])]
        self.wrappers: list[str] = values.get("wrappers", [])
        self.is_watching = values.get("mode") == "watch"
        self.rules = Decisions(values.get("rules", {}), {})
        self.outbound_hosts = Decisions(outbound.get("hosts", {}), {})
        self.outbound_tools = Decisions(outbound.get("tools", {}), {})
        self.checklist: list[str] = outbound.get("checklist", _CHECKLIST)
        self.checks = [Check(entry) for entry in values["checks"]] if "checks" in values else None  # None: detect them
        self.formatters = [Check(entry) for entry in values.get("format", [])]
        self.max_blocks: int = values.get("stop", {}).get("max_blocks", 3)
        self.evidence = Evidence(values.get("evidence", True))
        self.history = HistoryBounds(values.get("history", True))
        self.audit_folder: str = values.get("audit", {}).get("dir", ".hook-state")
        self.plugins: list[str] = values.get("plugins", [])
        self.on_error: dict[str, str] = values.get("on_error", {})
        # Set in a repo that is not trusted. What its config says then is a "floor": it can only make a rule stricter.
        self.floor_commands: list[CommandRule] = []
        self.floor_protected: list[str] = []  # those of `protected_paths` that come from the repo
        self.floor_secret: list[str] = []
        self.waiting: list[str] = []  # keys and files that do not apply
        self.may_run_the_repo = True  # its checks, formatters and plugins, and to show its notes

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> Config:
        return cls(added_up(map(values_of, layers)), layers)

    @property
    def trusted_protected(self) -> list[str]:
        return [pattern for pattern in self.protected_paths if pattern not in self.floor_protected]

    @property
    def trusted_secret(self) -> list[str]:
        return [pattern for pattern in self.secret_paths if pattern not in self.floor_secret]


def values_of(layer: Layer) -> Record:
    """With each plugin's full path."""
    return {**layer.values, "plugins": layer.files_under("plugins")} if "plugins" in layer.values else layer.values


class PromptRule:
    def __init__(self, entry: Record) -> None:
        self.keywords: list[str] = entry.get("keywords", [])
        self.pattern: str = entry.get("pattern", "")
        self.context: str = entry.get("context", "")
        self.block: str = entry.get("block", "")


class CommandRule:
    def __init__(self, entry: Record) -> None:
        self.match: str = entry["match"]
        self.rule: str = entry.get("rule", "")  # then it decides this rule alone, and `match` is the whole command
        self.decision: str = entry.get("decision", "deny")
        self.reason: str = entry.get("reason", "")


class Evidence:
    def __init__(self, setting: Record | bool) -> None:
        values = setting if isinstance(setting, dict) else {}
        self.is_on = setting is not False
        self.verifiers: list[str] = values.get("run", [])
        self.sources: list[str] = values.get("sources", ["*.mmd", "*.svg"])
        self.prompt_words: list[str] = values.get("prompt_words", _PROMPT_WORDS.split(", "))
        self.claim_words: list[str] = values.get("claim_words", _CLAIM_WORDS.split(", "))
        self.topic_words: list[str] = values.get("topic_words", _TOPIC_WORDS.split(", "))
        self.ignore_words: list[str] = values.get("ignore_words", _IGNORE_WORDS.split(", "))


class HistoryBounds:
    def __init__(self, setting: Record | bool) -> None:
        values = setting if isinstance(setting, dict) else {}
        self.values = values
        self.is_on = setting is not False
        bounds = {**DEFAULT_HISTORY, **values}
        self.file_bytes = int(bounds["max_file_mb"] * 1e6)
        self.total_bytes = int(bounds["max_total_mb"] * 1e6)
        self.days: float = bounds["days"]
        self.excluded = Patterns(values.get("exclude", []))


class Check:
    def __init__(self, entry: Record) -> None:
        self.template: str = entry["run"]
        self.run = self.template  # with `{files}` filled in, in a copy that is about to run
        self.given_files: list[str] = []
        self.name: str = entry.get("name") or self.run.split()[0]
        self.cwd: str = entry.get("cwd", ".")
        self.on: str = entry.get("on", "auto")
        self.timeout: float = entry.get("timeout", 300)
        self.files: list[str] = entry.get("files", [])

    @property
    def key(self) -> str:
        """Its results are stored under this."""
        return digest(f"{self.cwd}\n{self.run}\n{self.timeout}")

    @property
    def family(self) -> str:
        """As `key`, but the same whichever files it is given."""
        return digest(f"{self.cwd}\n{self.template}\n{self.timeout}")

    @property
    def command(self) -> str:
        """As one would type it at the project's root."""
        from shlex import quote

        return self.run if self.cwd == "." else f"cd {quote(self.cwd)} && {self.run}"

    def concerns(self, paths: Iterable[str]) -> list[str]:
        """With no `files`, everything under its `cwd` concerns it."""
        folder = self.cwd.removeprefix("./").strip("/")
        all_in_folder = "*" if folder in (".", "") else f"/{escape(folder)}"
        patterns = Patterns(self.files or [all_in_folder])
        return [path for path in paths if patterns.match(path)]
