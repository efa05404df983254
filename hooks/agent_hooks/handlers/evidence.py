"""Evidence gate: a claim of verification needs something from this turn behind it."""

from __future__ import annotations

import re

from .. import git, journal
from ..checks.snapshot import files_under
from ..globs import Patterns
from ..words import occurrences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..config import Config
    from ..event import Event

_WORDS = {
    "prompt_words": (
        "verify, audit, double-check, are you sure, "
        "驗證, 验证, 檢查, 检查, 對齊, 对齐, 你確定, 你确定, 改好了嗎, 改好了吗"
    ),
    "claim_words": (
        "all consistent, verification complete, verification is complete, all tests pass, all tests passed, "
        "all tests passing, all tests are passing, all tests now pass, all the tests pass, all checks pass, "
        "all checks passed, everything is consistent, 驗證完成, 验证完成, 已對齊, 已对齐, 全部一致, 驗證通過, 验证通过"
    ),
    "topic_words": "PRD, spec, specification, flowchart, flow chart, 規格, 规格, 流程圖, 流程图, 需求文件, 需求文档",
    "ignore_words": "hook, trigger word, false positive, 觸發詞, 触发词, 誤觸, 误触, 假陽性, 假阳性",
}
# What, just before a claim, makes it none: "not all tests pass", "once all tests pass".
_HEDGE = r"(?i)(?:\b(?:not|cannot|if|until|once|whether|unless)\b|n['’]t\b|未|沒|没|是否)[\w ]{0,20}$"


def _find(kind: str, text: str, config: Config) -> list[int]:
    return occurrences(config.get(f"evidence.{kind}", _WORDS[kind].split(", ")), text)


def demands(prompt: str, config: Config) -> dict[str, bool]:
    """What the gate needs to know of a prompt; the prompt itself is not stored."""
    return {kind: bool(_find(kind, prompt, config)) for kind in ("prompt_words", "topic_words", "ignore_words")}


def missing(event: Event, turn: dict[str, Any]) -> list[str]:
    config, marked = event.project.config, event.session.marked
    if config.get("evidence") is False or turn.get("ignore_words") or not (turn.get("prompt_words") or _claims(event)):
        return []
    needs = []
    verifiers, sources = config.get("evidence.run"), config.get("evidence.sources")
    if verifiers and not marked(journal.RAN_VERIFIER):
        needs.append(f"run {' or '.join(f'`{verifier}`' for verifier in verifiers)}")
    did_something = any(map(marked, (journal.FILE_CALL, journal.OPEN_ENDED_CALL, journal.RAN_CHECK)))
    if not marked(journal.READ_FILE) and (verifiers or not did_something):
        needs.append("read at least one file" if verifiers else "read at least one file, or run a command or a check")
    on_topic = turn.get("topic_words") or _find("topic_words", event.reply, config)
    if on_topic and not marked(journal.READ_SOURCE) and (example := _first_match(event.project.root, sources)):
        needs.append(f"read a source file matching {', '.join(sources)}, such as {example}")
    return needs


def _claims(event: Event) -> bool:
    reply, config = event.reply, event.project.config
    starts = _find("claim_words", reply, config)
    if not starts or _find("ignore_words", reply, config):
        return False
    return not all(re.search(_HEDGE, reply[max(start - 30, 0) : start]) for start in starts)


def _first_match(root: str, sources: list[str]) -> str:
    listed = git.ask(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = files_under(root, root) if listed is None else filter(None, listed.split("\0"))
    return next(filter(Patterns(sources).match, paths), "")
