"""Database clients."""

from __future__ import annotations

from ...sql import sql_effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

# Each client's options that carry SQL, then its other options with a value.
_POSTGRES = ("-c --command", "-f --file -d -h -p -U -v -o -F -P")
_MYSQL = ("-e --execute --init-command", "-u -h -P -D -S -p?")
_CLIENTS = {"psql": _POSTGRES, "pgcli": _POSTGRES, "mysql": _MYSQL, "mariadb": _MYSQL, "mycli": _MYSQL}
_OTHER = ("-q -Q --query -e --execute", "-S -U -P -d -h -u -i")
_MONGO_RISKS = {
    ".dropDatabase(": ("db.drop", "it drops a database"),
    ".drop(": ("db.drop", "it drops a collection"),
    **dict.fromkeys(
        [".deleteMany({})", ".deleteMany()", ".remove({})", ".updateMany({},"],
        ("db.all-rows", "an empty filter changes every document"),
    ),
}


def sql_client(call: Call) -> None:
    if call.name.startswith(("sqlite", "duckdb")):
        call.options()
        texts = [arg for arg in call.args if " " in arg]  # the file comes first, then SQL; options vary too much
    else:
        carrying, other = _CLIENTS.get(call.name, _OTHER)
        options = call.options(f"{carrying} {other}")
        texts = options.values(carrying) + [call.content(path) for path in options.values("-f --file -i")]
    for text in [*texts, call.stdin]:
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
