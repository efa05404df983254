"""Calls in inline code that empty a database through an ORM or a driver. They look alike in every language."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_STRING_OR_COMMENT = r"""(\"\"\"|'''|["'`])((?:\\.|(?!\1)[^\\])*)(?:\1|\\?\Z)|(?<!\S)(?:#|//)[^\n]*"""
# As they read without spaces, and with every string emptied.
_RESETS = (
    *(".drop_all(", ".dropDatabase(", ".drop_database(", ".dropAllTables(", "::dropAllTables(", ".dropSchema("),
    *(".sync({force:true", ".synchronize(true", ".flushall(", ".flushAll(", ".flushdb(", ".flushDb("),
)
_EMPTIES_A_TABLE = (
    *(".deleteMany()", ".deleteMany({})", ".delete_many({})", ".objects.all().delete()", ".query.delete()"),
    *("::truncate()", "->truncate()", "::query()->delete()", ".destroy({where:{}", ".destroy({truncate:true"),
)
_EMPTIES_A_MODEL = "|".join(
    [
        r"(?<![.\w])[A-Z]\w*(?:\.all)?\.(?:delete|destroy)_all\b",  # Active Record
        r"\.query\(\w+\)\.delete\(\)|\.execute\(delete\(\w+\)\)",  # SQLAlchemy
        r"(?:DB::table|\bknex)\(''\)(?:->|\.)(?:del|delete|truncate)\(\)(?!\s*\.)",  # Laravel, Knex
        r"\.from\(''\)\.delete\(\)\.neq\(",  # Supabase needs a filter, so `.neq` is how all rows are deleted
    ]
)
_RUN_SQL = (".query", ".execute", "executeRaw", "executeRawUnsafe", ".raw", "::statement", "(text", "sql")
_CUES = (
    *_RESETS,
    *_EMPTIES_A_TABLE,
    *("delete_all", "destroy_all", ").delete()", ")->delete()", ").del()", "(delete(", ").truncate()"),
)
_SQL_CUES = ("drop table", "drop schema", "drop database", "truncate ", "delete from")
_TRIES_SOMETHING_OUT = (":memory:", "'sqlite://'", '"sqlite://"', "sqlite:////tmp", "unittest", "pytest", "TESTING")


def scan(call: Call, code: str) -> None:
    squeezed, lowered = "".join(code.split()), code.lower()
    is_worth_reading = any(cue in squeezed for cue in _CUES) or any(cue in lowered for cue in _SQL_CUES)
    if not is_worth_reading or any(sign in code for sign in _TRIES_SOMETHING_OUT):
        return
    import re

    from ..programs.database_choice import is_for_tests

    if is_for_tests(call):
        return
    without_text = re.sub(_STRING_OR_COMMENT, "''", code, flags=re.DOTALL)
    calls = "".join(without_text.split())
    if any(fragment in calls for fragment in _RESETS):
        call.risk("db.reset", "the code empties a database")
    elif any(fragment in calls for fragment in _EMPTIES_A_TABLE) or re.search(_EMPTIES_A_MODEL, without_text):
        call.risk("db.all-rows", "the code deletes every row of a table")
    elif _runs_destructive_sql(code):
        call.risk("db.all-rows", "the code drops a table, or changes every row of one")


def _runs_destructive_sql(code: str) -> bool:
    import re

    from ..sql import sql_effects

    if "sqlite3" in code or "duckdb" in code:  # often a scratch file; python_calls.py looks at which
        return False
    return any(
        code[max(text.start() - 40, 0) : text.start()].rstrip("( \n").endswith(_RUN_SQL) and sql_effects(text[2] or "")
        for text in re.finditer(_STRING_OR_COMMENT, code, re.DOTALL)
    )
