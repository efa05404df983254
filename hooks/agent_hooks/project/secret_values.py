"""The secrets that this project really has, so that they are known wherever they turn up. They are never stored."""

from __future__ import annotations

import os

from ..support.credentials.pairs import pairs
from ..support.credentials.randomness import is_random, is_real_password, is_template
from ..support.globs import Patterns, has_wildcard
from ..support.paths import home, real, relative_to, within
from ..support.text_files import decoded
from .secrets import is_example, is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .project import Project

_SHORTEST = 16
_MOST_FILES = 40
_MOST_FOLDERS = 40
_FILE_BYTES = 100_000
_USUAL_FOLDERS = ("config", ".streamlit", "backend", "server", "api", "frontend", "web", "app", "supabase")
_PACKAGE_PARENTS = ("apps", "packages", "services", "libs")
_SECRET_WORDS = {"key", "keys", "pass", "pwd", "pw", "auth", "pat", "salt", "pepper"}
_SECRET_ENDINGS = (
    *("token", "secret", "password", "passwd", "passphrase", "credential", "credentials"),
    *("apikey", "secretkey", "privatekey", "accesskey", "authkey"),
)
_FILE_ENDINGS = (".json", ".pem", ".key", ".txt", ".p12", ".p8")
_PUBLIC_WORDS = {"public", "publishable", "anon", "vite"}
_PUBLIC_KEYS = (
    *("site_key", "pub_key", "cache_key", "idempotency_key", "gpg_key", "gpg_keys"),
    *("project_key", "partition_key", "sort_key", "object_key", "routing_key"),
)
# A name that ends so, as TOKEN_URL does, holds a fact about a secret, and not the secret.
_ABOUT_WORDS = {"id", "ids", "name", "file", "path", "dir", "url", "uri", "arn", "sock", "host", "domain", "endpoint"}
_ABOUT_WORDS |= {"user", "username", "issuer", "audience", "region", "fingerprint", "version", "type", "algorithm"}
_ABOUT_WORDS |= {"address", "mint", "contract", "tenant", "client", "email", "prefix", "vault", "bucket", "model"}
_ABOUT_WORDS |= {"at", "expires", "expiry", "expiration", "rounds", "scope", "scopes", "realm", "alias", "thumbprint"}
_PUBLIC_STARTS = ("pk_", "pk.", "pk-", "phc_", "sb_publishable_", "ssh-", "arn:", "-----")
# `"role":"anon"` at each of base64's three offsets, and the issuer of Supabase's keys for local work.
_PUBLIC_CLAIMS = ("InJvbGUiOiJhbm9uI", "Jyb2xlIjoiYW5vbi", "icm9sZSI6ImFub24i", "eyJpc3MiOiJzdXBhYmFzZS1kZW1v")


def secret_values(project: Project, *working_paths: str) -> dict[str, str]:
    """Each value, and its name. The package that the agent works in may have secret files of its own."""
    named = [pair for path in _secret_files(project, working_paths) for pair in _pairs_in(path)]
    named += os.environ.items()
    named += [pair for _, value in named if "\n" in value or value.startswith("{") for pair in pairs(value)]
    values: dict[str, str] = {}
    for name, value in named:
        if secret := _secret_in(name, value):
            values.setdefault(secret, name)
    return values


def names_a_secret(text: str) -> bool:
    """Whether a settings file gives any value, however weak, to a secret's name."""
    return any(_is_a_secrets_name(name) and value and not is_template(value) for name, value in pairs(text))


def _secret_in(name: str, value: str) -> str:
    if len(value) < _SHORTEST:
        return ""
    if "://" in value:
        login, _, host = value.partition("://")[2].partition("/")[0].rpartition("@")
        user, _, password = login.partition(":")
        # A word that someone chose for a password may be anywhere in the project, with another meaning.
        return password if is_real_password(password, user, host.partition(":")[0]) and is_random(password) else ""
    value = value.removeprefix("Bearer ").removeprefix("Basic ").strip()
    if not _is_a_secrets_name(name) or len(value.split()) != 1 or value.startswith('{"') or _is_path(value):
        return ""
    is_public = value.startswith(_PUBLIC_STARTS) or any(claim in value for claim in _PUBLIC_CLAIMS)
    is_public |= value.startswith("0x") and len(value) == 42  # a token's address on a blockchain; a key has 64 digits
    return value if not is_public and is_random(_without_prefix(value)) else ""


def _is_path(value: str) -> bool:
    if value.startswith("/"):  # but one in 64 secrets in base64 starts so too
        return value.islower() or any(char in value for char in "._-") or os.path.exists(value)
    return (
        value.startswith(("./", "../", "~/", "id_rsa", "id_ed25519"))
        or value[1:3] == ":\\"
        or value.endswith(_FILE_ENDINGS)
    )


def _without_prefix(value: str) -> str:
    """In `sk_test_…`, the word is the vendor's, and no sign of a placeholder."""
    rest = value[max(value.rfind("_", 0, 12), value.rfind("-", 0, 12)) + 1 :]
    return rest if len(rest) >= 24 else value


def _is_a_secrets_name(name: str) -> bool:
    if name == "PWD" or name.startswith("REACT_APP_"):  # the latter is sent to every browser
        return False
    if not (name.isupper() or name.islower()):  # camelCase, whose words get underscores between them
        name = "".join(
            f"_{char}" if char.isupper() and last.islower() else char for last, char in zip(f" {name}", name)
        )
    words = name.lower().replace("-", "_").replace(".", "_").replace(":", "_").rstrip("0123456789_").split("_")
    if words[-1] in _ABOUT_WORDS or not _PUBLIC_WORDS.isdisjoint(words) or "_".join(words[-2:]) in _PUBLIC_KEYS:
        return False
    return any(word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS) for word in words)


def _secret_files(project: Project, working_paths: Sequence[str]) -> list[str]:
    configured, users_home = project.config.secret_paths, home()
    patterns = Patterns(configured)
    paths = {entry: _as_path(entry, project.root) for entry in configured if not entry.startswith("!")}
    untrusted = project.config.floor_secret  # these may not have us read outside the repo
    named = [path for entry, path in paths.items() if entry not in untrusted or within(real(path), project.root)]
    folders = [*_likely_folders(project, working_paths), *named, *(os.path.dirname(path) for path in named)]
    found = [path for path in named if not has_wildcard(path)]
    for folder in dict.fromkeys(folders):
        for name in _names_in(folder):
            path = f"{folder}/{name}"
            is_configured = (
                bool(configured) and within(path, project.root) and patterns.match(relative_to(path, project.root))
            )
            if is_configured or is_secret(path, users_home):
                found.append(path)
    return [path for path in dict.fromkeys(found) if os.path.isfile(path) and not is_example(path)][:_MOST_FILES]


def _as_path(entry: str, root: str) -> str:
    path = os.path.expanduser(entry.removesuffix("/**"))
    return os.path.normpath(path if os.path.isabs(path) and os.path.exists(path) else f"{root}/{path}")


def _likely_folders(project: Project, working_paths: Sequence[str]) -> Iterator[str]:
    root = project.root
    yield root
    for folder in map(real, list(dict.fromkeys(map(_nearest_folder, working_paths)))[:_MOST_FOLDERS]):
        while folder != root and project.checkout_of(folder):
            yield folder
            folder = os.path.dirname(folder)
    present = _names_in(root)
    yield from (f"{root}/{name}" for name in _USUAL_FOLDERS if name in present)
    packages = [
        f"{root}/{top}/{name}" for top in _PACKAGE_PARENTS if top in present for name in _names_in(f"{root}/{top}")
    ]
    yield from packages[:_MOST_FOLDERS]


def _nearest_folder(path: str) -> str:
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:  # only a guess at where secret files are, which must not stop every write
        return []


def _pairs_in(path: str) -> list[tuple[str, str]]:
    text = _read(path)
    name = os.path.basename(path)
    is_one_value = name.endswith((".key", "token")) and len(text.split()) == 1  # as Rails' `master.key`
    return [(name, text.strip())] if is_one_value else list(pairs(text))


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return decoded(file.read(_FILE_BYTES))
    except (FileNotFoundError, PermissionError):  # then the agent cannot read it either
        return ""
