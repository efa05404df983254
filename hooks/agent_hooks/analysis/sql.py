"""Finds the statements in SQL text that destroy data."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Risk

_SKIPPED = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/", "$$": "$$"}
_WORTH_READING = ("drop", "truncate", "delete", "update")
_DEPTH_CHANGES = {"(": 1, ")": -1}
_PREAMBLE = ("begin", "go", "do", UNKNOWN)


def _statements(sql: str) -> list[list[str]]:
    """Lower-case words, without quoted text, comments or what stands in parentheses."""
    kept, at, depth, in_block = [], 0, 0, False
    while at < len(sql):
        char = sql[at]
        opener = char if char in _SKIPPED else sql[at : at + 2]
        if opener == "$$" and (in_block or _word_before(sql, at) == "do"):
            in_block, at = not in_block, at + 2  # unlike a function's body, a DO block runs at once
        elif opener in _SKIPPED:
            end = sql.find(_SKIPPED[opener], at + len(opener))
            at = len(sql) if end < 0 else end + len(_SKIPPED[opener])
            kept.append(" x " if len(opener) == 1 else " ")
        elif char in "\\." and sql[at - 1 : at] in ("", "\n"):  # a client's own command, such as \c or .mode
            end = sql.find("\n", at)
            at = len(sql) if end < 0 else end
        else:
            depth = 0 if char == ";" else depth + _DEPTH_CHANGES.get(char, 0)
            kept.append(" " if depth > 0 or char == ")" else char)
            at += 1
    return [statement.split() for statement in "".join(kept).lower().split(";")]


def _word_before(sql: str, at: int) -> str:
    words = sql[max(at - 9, 0) : at].lower().split()
    return words[-1] if words else ""


def _changes_every_row(words: list[str]) -> bool:
    if "where" in words:
        return "".join(words[words.index("where") + 1 :]) in ("1=1", "1", "true")
    # Unknown text may be the WHERE clause, unless it stands for the table or a value.
    return not any(word.startswith(UNKNOWN) and before != "=" for before, word in zip(words[2:], words[3:]))


def sql_effects(sql: str) -> list[Risk]:
    lowered = sql.lower()
    if not any(word in lowered for word in _WORTH_READING):
        return []
    effects = []
    for words in _statements(sql):
        verb = next((word for word in words if word not in _PREAMBLE), "")
        if verb == "with":
            verb = next((word for word in words if word in ("delete", "update", "select", "insert")), "")
        if verb in ("drop", "truncate") or (verb == "alter" and "drop column" in " ".join(words)):
            effects.append(Risk("db.drop", "DROP and TRUNCATE destroy data for good"))
        elif verb in ("delete", "update") and _changes_every_row(words[words.index(verb) :]):
            effects.append(Risk("db.all-rows", f"{verb.upper()} with no WHERE changes every row"))
    return effects
