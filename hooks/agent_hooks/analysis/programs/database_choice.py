"""Which database a command means, as far as its own words tell. The policy looks up the rest."""

from __future__ import annotations

from ...model.database_effects import ADDRESS_VARIABLES, SchemaChange
from ...model.effects import UNKNOWN
from .tables import PRODUCTION, settings, words_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_TESTS = {"test", "tests", "testing", "testdb", "e2e", "shadow"}
_CHOOSING_OPTIONS = "-e --env --environment --settings --database -d --dbname --db --config --connection --nsTo"


def is_for_tests(call: Call) -> bool:
    return not _TESTS.isdisjoint(_choosing_words(call)) and not is_for_production(call)


def is_for_production(call: Call) -> bool:
    return not PRODUCTION.isdisjoint(_choosing_words(call))


def risk_unless_local(call: Call) -> None:
    address = _address(call)
    # Only the database's own name counts: `NODE_ENV=test` does not change where DATABASE_URL leads.
    if not _TESTS.isdisjoint(words_in(_address_texts(call))) and not is_for_production(call):
        return
    if call.scope.remote == "machine" or (is_for_production(call) and (not address or UNKNOWN in address)):
        call.risk("db.reset", "it can drop tables or rows of a database that is not local")
    else:
        env_file = call.scope.text("DOTENV_CONFIG_PATH")
        known_address = "" if address.startswith(UNKNOWN) else address
        call.add(SchemaChange(call.scope.cwd, known_address, env_file, reads_only_dotenv=call.name == "prisma"))


def _address(call: Call) -> str:
    urls = [arg.partition("=")[2] if arg.startswith("-") else arg for arg in call.args if "://" in arg]
    databases = [url for url in urls if not url.startswith("file://")]  # which names a schema or migrations
    return next(filter(None, [*databases, *map(call.scope.text, ADDRESS_VARIABLES)]), "")


def _choosing_words(call: Call) -> set[str]:
    """Of the environment's and the database's names. Not of a password, nor of a file that is only loaded."""
    chosen = call.options(_CHOOSING_OPTIONS).values(_CHOOSING_OPTIONS)
    assigned = [arg for arg in call.args if "ENV=" in arg]  # `rake db:setup RAILS_ENV=test`
    return words_in([*map(_without_password, [*chosen, *assigned, *settings(call)]), *_address_texts(call)])


def _address_texts(call: Call) -> list[str]:
    # `DATABASE_URL=$TEST_DATABASE_URL`: the value is unknown, but its name tells.
    variables = [word.partition("$")[2] for word in call.origin.source.split() if "URL" in word]
    return [_without_password(text) for text in (_address(call), *variables)]


def _without_password(text: str) -> str:
    return text.rpartition("@")[2]
