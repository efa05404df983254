"""Database clients."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ..sql import leaves_its_database, sql_effects
from ..sql_tables import OwnTables
from ..targets import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_FILE_CLIENTS = ("sqlite", "litecli", "duckdb")
_FILE_CLIENTS_VALUED = "-cmd -c -s -f -e -init -separator -newline -nullvalue -vfs -maxsize -mmap -escape".split()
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
        options = call.options("-c --command -f --file -d --dbname -h --host -p --port -U --username -v -o -F -P")
        texts = options.values("-c --command") + [call.content(path) for path in options.values("-f --file")]
        texts.append(call.stdin)
        database = options.value("-d --dbname") or options.operand(0) or call.scope.text("PGDATABASE")
    else:
        options = call.options("-e --execute --init-command -u --user -h --host -P --port -D --database -S -p?")
        texts = [*options.values("-e --execute --init-command"), call.stdin]
        texts = [text.replace("\\\\", "").replace("\\'", "") for text in texts]  # MySQL's escapes
        database = options.value("-D --database") or options.operand(0)
    if "test" in " ".join([database, *texts]).lower():
        from .disposable_databases import harms_only_tests

        if harms_only_tests(call, "\n;\n".join(texts), database, options.value("-h --host")):
            return
    _run_sql(call, texts)


def other_client(call: Call) -> None:
    """Their options vary too much to list, so any argument of several words is taken as SQL."""
    call.options()  # stops here at `--help`
    args = [arg.partition("=")[2] if arg.startswith("--") and "=" in arg.split()[0] else arg for arg in call.args]
    texts = [text for text in args if " " in text] + [call.stdin]
    if not call.name.startswith(_FILE_CLIENTS) or any(map(leaves_its_database, texts)):
        _run_sql(call, texts)
    elif file := _database_file(call.args):
        is_local = not call.scope.remote and ":" not in file[2:] and not file.startswith("md:")
        _run_sql(call, texts, normalised(call.path(file)) if is_local else "")


def _database_file(args: list[str]) -> str:
    """Empty for a database in memory."""
    for before, arg in zip(["", *args], args):
        if not arg.startswith("-") and f"-{before.lstrip('-')}" not in _FILE_CLIENTS_VALUED:
            path, _, settings = arg.removeprefix("file:").partition("?")
            return "" if path.startswith(":memory:") or "mode=memory" in settings else path
    return ""


def _run_sql(call: Call, texts: list[str], file: str = "") -> None:
    database = file or _connection(call, texts)
    is_known = UNKNOWN not in database and not call.scope.remote
    earlier = {(owner, name) for owner, name in call.disk.tables if owner == database}
    own = OwnTables(name for _, name in earlier if is_known)
    for text in texts:
        for effect in sql_effects(text, own):
            effect.target = file  # so that the policy can let a database in a scratch folder go
            call.add(effect)
    call.disk.tables -= earlier
    call.disk.tables |= {(database, name) for name in own.lasting if is_known}


def _connection(call: Call, texts: list[str]) -> str:
    """All that may tell one server's database from another."""
    settings = [f"{name}={call.scope.text(name)}" for name in call.scope.variables if name.startswith(("PG", "MYSQL"))]
    return " ".join([call.name, *(arg for arg in call.args if arg not in texts), *settings])


def redis(call: Call) -> None:
    words = call.options("-h -p -a -n -u -s -r -i --user --pass", in_order=True).operands
    commands = words[:1] or [line.strip().partition(" ")[0] for line in call.stdin.splitlines()]
    if any(command.upper() in ("FLUSHALL", "FLUSHDB") for command in commands):
        call.risk("db.flush", "it deletes every key")


def mongo(call: Call) -> None:
    text = "\n".join([*call.options("--eval").values("--eval"), call.stdin])
    outside_quotes = "".join(text.replace('"', "'").split("'")[::2])
    code = "".join(outside_quotes.split())
    for fragment, (rule, why) in _MONGO_RISKS.items():
        if fragment in code:
            call.risk(rule, why)
