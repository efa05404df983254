"""Finds the statements in SQL text that destroy data."""

from __future__ import annotations

from .effects import UNKNOWN, Effect

_SKIPPED = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/", "$$": "$$"}
_WORTH_READING = ("drop", "truncate", "delete", "update")
_PREAMBLE = ("begin", "go", "do", UNKNOWN)


def _statements(sql: str) -> list[list[str]]:
    """Lower-case words, without quoted text, comments or what stands in parentheses."""
    kept, at, depth, in_block = [], 0, 0, False
    while at < len(sql):
        char = sql[at]
        opener = char if char in _SKIPPED else sql[at : at + 2]
        if opener == "$$" and (in_block or sql[max(at - 9, 0) : at].lower().split()[-1:] == ["do"]):
            in_block, at = not in_block, at + 2  # unlike a function's body, a DO block runs at once
        elif opener in _SKIPPED:
            end = sql.find(_SKIPPED[opener], at + len(opener))
            at = len(sql) if end < 0 else end + len(_SKIPPED[opener])
            kept.append(" x " if len(opener) == 1 else " ")
        elif char in "\\." and sql[at - 1 : at] in ("", "\n"):  # a client's own command, such as \c or .mode
            end = sql.find("\n", at)
            at = len(sql) if end < 0 else end
        else:
            depth = 0 if char == ";" else depth + (char == "(") - (char == ")")
            kept.append(" " if depth > 0 or char == ")" else char)
            at += 1
    return [statement.split() for statement in "".join(kept).lower().split(";")]


def _changes_every_row(words: list[str]) -> bool:
    if "where" in words:
        return "".join(words[words.index("where") + 1 :]) in ("1=1", "1", "true")
    # Unknown text may be the WHERE clause, unless it stands for the table or a value.
    return not any(word.startswith(UNKNOWN) and before != "=" for before, word in zip(words[2:], words[3:]))


def sql_effects(sql: str) -> list[Effect]:
    lowered = sql.lower()
    if not any(word in lowered for word in _WORTH_READING):
        return []
    effects = []
    for words in _statements(sql):
        verb = next((word for word in words if word not in _PREAMBLE), "")
        if verb == "with":
            verb = next((word for word in words if word in ("delete", "update", "select", "insert")), "")
        if verb in ("drop", "truncate") or (verb == "alter" and "drop column" in " ".join(words)):
            effects.append(Effect("risk", "", rule="db.drop", detail="DROP and TRUNCATE destroy data for good"))
        elif verb in ("delete", "update") and _changes_every_row(words[words.index(verb) :]):
            why = f"{verb.upper()} with no WHERE changes every row"
            effects.append(Effect("risk", "", rule="db.all-rows", detail=why))
    return effects
