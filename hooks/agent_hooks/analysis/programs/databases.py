"""Database clients."""

from __future__ import annotations

from ..sql import sql_effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_MONGO_RISKS = {
    ".dropDatabase(": ("db.drop", "it drops a database"),
    ".drop(": ("db.drop", "it drops a collection"),
    **dict.fromkeys(
        [".deleteMany({})", ".deleteMany()", ".remove({})", ".updateMany({},"],
        ("db.all-rows", "an empty filter changes every document"),
    ),
}


def sql_client(call: Call) -> None:
    if call.name in ("psql", "pgcli"):
        options = call.options("-c --command -f --file -d -h -p -U -v -o -F -P")
        texts = options.values("-c --command") + [call.content(path) for path in options.values("-f --file")]
        _run_sql(call, [*texts, call.stdin])
    else:
        options = call.options("-e --execute --init-command -u -h -P -D -S -p?")
        texts = [*options.values("-e --execute --init-command"), call.stdin]
        _run_sql(call, [text.replace("\\\\", "").replace("\\'", "") for text in texts])  # MySQL's escapes


def other_client(call: Call) -> None:
    """Their options vary too much to list, so any argument of several words is taken as SQL."""
    options = call.options()
    texts = [arg.partition("=")[2] if arg.startswith("--") and "=" in arg.split()[0] else arg for arg in call.args]
    if ":memory:" not in options.operands:
        _run_sql(call, [text for text in texts if " " in text] + [call.stdin])


def _run_sql(call: Call, texts: list[str]) -> None:
    for text in texts:
        for effect in sql_effects(text):
            call.add(effect)


def redis(call: Call) -> None:
    words = call.options("-h -p -a -n -u -s -r -i --user --pass", in_order=True).operands
    commands = words[:1] or [line.strip().partition(" ")[0] for line in call.stdin.splitlines()]
    if any(command.upper() in ("FLUSHALL", "FLUSHDB") for command in commands):
        call.risk("db.flush", "it deletes every key")


def mongo(call: Call) -> None:
    text = "\n".join([*call.options("--eval").values("--eval"), call.stdin])
    code = "".join("".join(text.replace('"', "'").split("'")[::2]).split())
    for fragment, (rule, why) in _MONGO_RISKS.items():
        if fragment in code:
            call.risk(rule, why)
