"""Finds the statements in SQL text that destroy data."""

from __future__ import annotations

from .effects import UNKNOWN, Effect

_SKIPPED = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/"}
_WORTH_READING = ("drop", "truncate", "delete", "update")


def _statements(sql: str) -> list[list[str]]:
    """Lower-case words, without quoted text, comments or what stands in parentheses."""
    kept, at, depth = [], 0, 0
    while at < len(sql):
        char = sql[at]
        opener = char if char in _SKIPPED else sql[at : at + 2]
        if opener in _SKIPPED:
            end = sql.find(_SKIPPED[opener], at + len(opener))
            at = len(sql) if end < 0 else end + len(_SKIPPED[opener])
            kept.append(" x " if len(opener) == 1 else " ")
        elif char in "\\." and sql[at - 1 : at] in ("", "\n"):  # a client's own command, such as \c or .mode
            at = sql.find("\n", at) % (len(sql) + 1)
        else:
            depth = 0 if char == ";" else depth + (char == "(") - (char == ")")
            kept.append(" " if depth > 0 or char == ")" else char)
            at += 1
    return [statement.split() for statement in "".join(kept).lower().split(";")]


def sql_effects(sql: str) -> list[Effect]:
    if not any(word in sql.lower() for word in _WORTH_READING):
        return []
    effects = []
    for words in filter(None, _statements(sql)):
        while words[1:] and words[0] in ("begin", "go", UNKNOWN):
            words = words[1:]
        verb = (
            next((word for word in words if word in ("delete", "update", "select")), "")
            if words[0] == "with"
            else words[0]
        )
        if verb in ("drop", "truncate") or (verb == "alter" and "drop column" in " ".join(words)):
            effects.append(Effect("risk", "", rule="db.drop", detail="DROP and TRUNCATE destroy data for good"))
        elif verb in ("delete", "update") and "where" not in words and UNKNOWN not in words[3:]:
            why = f"{verb.upper()} with no WHERE changes every row"
            effects.append(Effect("risk", "", rule="db.all-rows", detail=why))
    return effects
