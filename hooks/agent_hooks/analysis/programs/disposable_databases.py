"""A database on this machine that is named for tests, such as `shop_test`, holds nothing that anyone would miss."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ..sql import leaves_its_database, risk_of, statements
from ..web import host_of, is_loopback
from .tables import PRODUCTION, words_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def is_test_name(name: str) -> bool:
    """Plain `test` is not one: it is where some servers put the data of anyone who names no database."""
    words = words_in([name])
    says_test = "testdb" in words or ("test" in words and len(words) > 1)
    return says_test and words.isdisjoint(PRODUCTION) and UNKNOWN not in name


def is_local_server(call: Call, host: str) -> bool:
    host = host or call.scope.text("PGHOST") or call.scope.text("MYSQL_HOST")
    if call.scope.remote == "machine" or UNKNOWN in host or not words_in([host]).isdisjoint(PRODUCTION):
        return False
    return is_loopback(host) or "." not in host


def is_disposable(call: Call, database: str, host: str = "") -> bool:
    """`database` is a name or a URL."""
    name, host = _name_and_host(database, host)
    return is_test_name(name) and is_local_server(call, host)


def harms_only_tests(call: Call, sql: str, database: str, host: str) -> bool:
    """Whether all that it destroys is, or is in, such a database. `database` is the one that the client opens."""
    current, host = _name_and_host(database, host)
    if leaves_its_database(sql) or not is_local_server(call, host):
        return False
    is_mysql = call.name.startswith(("my", "maria"))  # where a schema is a database, and `shop.users` is in another
    for words in statements(sql):
        if words[:1] == ["use"]:
            current = "".join(words[1:])
        elif words[:2] == ["drop", "database"] or (is_mysql and words[:2] == ["drop", "schema"]):
            name = next((word for word in words[2:] if word not in ("if", "exists")), "")
            if not is_test_name(name):
                return False
        elif risk_of(words) and (not is_test_name(current) or (is_mysql and "." in "".join(words))):
            return False
    return True


def _name_and_host(database: str, host: str) -> tuple[str, str]:
    if "=" in database.partition("?")[0]:  # `host=db dbname=shop`
        return "", UNKNOWN
    if database.startswith(("file:", "sqlite")):
        return database.rpartition("/")[2], ""
    if "://" in database:
        after_password = database.rpartition("@")[2].split("://")[-1]
        return after_password.partition("/")[2].partition("?")[0], host_of(after_password)
    return database, host
