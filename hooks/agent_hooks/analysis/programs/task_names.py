"""A project's own scripts and tasks whose name says that they wipe a database, such as `db:reset`."""

from __future__ import annotations

from .tables import Invocation, words_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_CONVENTIONS = {"npm pnpm yarn bun": "db:reset|db:drop, run db:reset|db:drop"}
_DATABASE = {"db", "database"}
_WIPES = {"reset", "drop", "wipe", "nuke", "purge", "recreate", "truncate", "fresh"}
_TAKE_TASKS = "npm pnpm yarn bun make just task mise rake composer flask manage.py artisan".split()
_FILLERS = {"run", "py", "sh", "js", "mjs", "ts", "rb", "all", "dev", "local", "prod", "production", "seed", "and"}


def match(call: Call) -> bool:
    invocation = Invocation(call)
    if invocation.is_help_or_dry_run:
        return False
    if not invocation.is_in(_CONVENTIONS):
        from .database_choice import is_for_tests

        if not any(_says_wipe(words, invocation) for words in _names(invocation)) or is_for_tests(call):
            return False
    call.risk("db.reset", "it resets a database, and the data in it is lost")
    return True


def _names(invocation: Invocation) -> list[set[str]]:
    """The script's name, and the subcommand's. A word with a dot or a slash is a file that it is given."""
    operands = invocation.operands
    if invocation.call.name in _TAKE_TASKS:
        tasks = operands[1:2] if operands[:1] == ["run"] else operands[:1]
        return [words_in(tasks), words_in(operands[:2])]
    subcommands = [words for words in (operands[:1], operands[:2]) if not {".", "/", " "} & set("".join(words))]
    return [words_in(words) for words in ([invocation.call.name], *subcommands)]


def _says_wipe(words: set[str], invocation: Invocation) -> bool:
    """It must say nothing else: `db:reset-password` and `test_reset_db.py` do something else."""
    verbs = words - _DATABASE - _FILLERS
    is_forced_setup = verbs in ({"init"}, {"setup"}) and invocation.options.has("--force --reset --drop")
    return not _DATABASE.isdisjoint(words) and bool(verbs) and (verbs <= _WIPES or is_forced_setup)
