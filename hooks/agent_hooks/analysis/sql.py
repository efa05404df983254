"""Finds the statements in SQL text that destroy data."""

from __future__ import annotations

from ..model.effects import UNKNOWN, Risk
from .sql_tables import OwnTables

# What opens quoted text or a comment, and what closes it.
_CLOSERS = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/"}
_WORTH_READING = ("drop", "truncate", "delete", "update", "create", "rename", "rollback", "use ", "search_path")
_DEPTH_CHANGES = {"(": 1, ")": -1}
_PREAMBLE = ("begin", "do", UNKNOWN)
_DROPPED_WITHOUT_DATA = "constraint default not index key foreign primary check identity expression trigger".split()


def statements(sql: str) -> list[list[str]]:
    """Lower-case words, without quoted text, comments or what stands in parentheses."""
    kept, at, depth, block_tag = [], 0, 0, ""
    while at < len(sql):
        char = sql[at]
        opener = char if char in _CLOSERS else sql[at : at + 2]
        tag = _dollar_quote_at(sql, at) if char == "$" else ""
        starts_line = sql[at - 1 : at] in ("", "\n")
        if tag and (tag == block_tag or _word_before(sql, at) == "do"):
            # The inside of `DO $$ ... $$` is read on as SQL: unlike a function's body, it runs at once.
            block_tag = "" if block_tag else tag
            at += len(tag)
        elif tag or opener in _CLOSERS:
            opener, closer = (tag, tag) if tag else (opener, _CLOSERS[opener])
            start, end = at, sql.find(closer, at + len(opener))
            at = len(sql) if end < 0 else end + len(closer)
            kept.append(_quoted_word(opener, sql[start:at]) if len(opener) == 1 else " ")
        elif starts_line and sql[at : at + 3].lower() in ("go\n", "go"):  # which ends a statement in SQL Server
            kept.append(";")
            at += 2
        elif starts_line and char in "\\.#":  # a client's own command, such as \c or .mode, or MySQL's comment
            end = sql.find("\n", at)
            at = len(sql) if end < 0 else end
        else:
            depth = 0 if char == ";" else depth + _DEPTH_CHANGES.get(char, 0)
            kept.append(" " if depth > 0 or char == ")" else char)
            at += 1
    return [statement.split() for statement in "".join(kept).lower().split(";")]


def _quoted_word(quote: str, text: str) -> str:
    """A string becomes `'`. A quoted name becomes its hex digits, so that `"drop"` is not taken for the keyword."""
    return " ' " if quote == "'" or UNKNOWN in text else f' "{text[:200].encode(errors="replace").hex()} '


def _dollar_quote_at(sql: str, at: int) -> str:
    name, dollar, _ = sql[at + 1 : at + 64].partition("$")
    return f"${name}$" if dollar and (not name or name.isidentifier()) else ""


def _drops_a_column(words: list[str]) -> bool:
    return any(word == "drop" and what not in _DROPPED_WITHOUT_DATA for word, what in zip(words, words[1:]))


def _word_before(sql: str, at: int) -> str:
    words = sql[max(at - 9, 0) : at].lower().split()
    return words[-1] if words else ""


def _changes_every_row(words: list[str]) -> bool:
    if "where" in words:
        return "".join(words[words.index("where") + 1 :]) in ("1=1", "1", "true")
    # Unknown text may be the WHERE clause, unless it stands for the table or a value.
    return not any(word.startswith(UNKNOWN) and before != "=" for before, word in zip(words[2:], words[3:]))


def leaves_its_database(sql: str) -> bool:
    """Whether it attaches another one, or has the client connect to one."""
    lines = [line.split() for line in sql.lower().replace("\n", ";").split(";")]
    first_words = [words[0].partition("'")[0].partition('"')[0] for words in lines if words]
    return any(
        word in ("attach", "\\c", "\\connect", "\\u", "\\r") or word.startswith((".op", ".conn"))
        for word in first_words
    )


def sql_effects(sql: str, own: OwnTables | None = None) -> list[Risk]:
    """`own` holds what earlier text has made in the same database, and is brought up to date."""
    lowered = sql.lower()
    own = own or OwnTables()
    if leaves_its_database(sql):
        own.lose_track()
    if not any(word in lowered for word in _WORTH_READING):
        return []
    risks = [risk_of(words) for words in statements(sql) if not own.changes_only_own(words)]
    return [risk for risk in risks if risk]


def risk_of(words: list[str]) -> Risk | None:
    if words[:2] == ["explain", "analyze"]:  # which runs the statement
        words = words[2:]
    verb = next((word for word in words if word not in _PREAMBLE), "")
    if verb == "with":
        verb = next((word for word in words if word in ("delete", "update", "select", "insert")), "")
    if verb in ("drop", "truncate") or (verb == "alter" and "table" in words and _drops_a_column(words)):
        return Risk("db.drop", "DROP and TRUNCATE destroy data for good")
    if verb in ("delete", "update") and _changes_every_row(words[words.index(verb) :]):
        return Risk("db.all-rows", f"{verb.upper()} with no WHERE changes every row")
    return None
