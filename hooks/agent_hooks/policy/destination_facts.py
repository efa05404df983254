"""Which database a tool would reach, and which branch a push."""

from __future__ import annotations

import os

from ..analysis.web import host_of, is_loopback
from ..model.database_effects import ADDRESS_VARIABLES
from ..model.effects import UNKNOWN
from ..support import git
from ..support.errors import FactError, describe
from ..support.paths import join, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.database_effects import SchemaChange

_SHARED_FILES = (".env", "prisma/.env")
_OVERRIDING_FILES = (".env.development.local", ".env.local", ".env.development")
_LOCAL_ENDINGS = (".test", ".orb.local", ".docker.internal", ".containers.internal", ".localtest.me", ".ddev.site")
_FILE_ADDRESS_STARTS = ("file:", "sqlite", "jdbc:sqlite", "jdbc:h2", "/", ".")
_ENV_FILE_BYTES = 256_000


class DestinationFacts:
    def __init__(self, project_root: str) -> None:
        self._root = project_root

    def remote_database(self, change: SchemaChange) -> str:
        """Its host, and nothing else of its address; "" if it is local, or if nothing names one."""
        address = change.address or _address_in(dict(os.environ))
        for path in self._env_files(change):
            address = address or _address_in(_variables(path))
        host = _host(address)
        is_service_name = "." not in host and not host.startswith("[")
        return "" if is_service_name or is_loopback(host) or host.endswith(_LOCAL_ENDINGS) else host

    def _env_files(self, change: SchemaChange) -> list[str]:
        """The one that wins comes first."""
        folders = [self._root if UNKNOWN in change.target else change.target]
        if change.env_file:
            return [join(folders[0], change.env_file)]
        while folders[-1] != self._root and within(folders[-1], self._root):
            folders.append(os.path.dirname(folders[-1]))
        names = _SHARED_FILES + _OVERRIDING_FILES if change.reads_only_dotenv else _OVERRIDING_FILES + _SHARED_FILES
        return [join(folder, name) for folder in folders for name in names]

    def default_branches(self, folder: str, remote: str) -> list[str]:
        """The one that the remote names. A repo that was not cloned has no record of it, so the usual names count."""
        if UNKNOWN in folder:
            raise FactError("the folder that it runs in is not known")
        prefix = f"refs/remotes/{remote}/"
        named = git.ask(folder, "for-each-ref", "--format=%(symref)", f"{prefix}HEAD").strip()
        return [named.removeprefix(prefix)] if named else ["main", "master"]

    def current_branch(self, folder: str) -> str:
        return git.ask(folder, "branch", "--show-current").strip()


def _variables(path: str) -> dict[str, str]:
    if not os.path.isfile(path):
        return {}
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            lines = file.read(_ENV_FILE_BYTES).splitlines()
    except OSError as error:
        raise FactError(describe(error)) from None
    pairs = (line.strip().removeprefix("export ").partition("=") for line in lines)
    return {name.strip(): value.partition(" #")[0].strip().strip("'\"") for name, _, value in pairs}


def _address_in(variables: dict[str, str]) -> str:
    address = next(filter(None, map(variables.get, ADDRESS_VARIABLES)), "")
    for name in [part.partition("}")[0] for part in address.split("${")[1:]][: len(ADDRESS_VARIABLES)]:
        address = address.replace(f"${{{name}}}", variables.get(name, ""))
    return address


def _host(address: str) -> str:
    if address.startswith(_FILE_ADDRESS_STARTS) or address.endswith((".db", ".sqlite")):
        return ""
    # A password may hold any sign. SQL Server's comes after the host, and all others' before it.
    after_password = address.partition(";")[0] if "sqlserver:" in address else address.rpartition("@")[2]
    return host_of(after_password)
