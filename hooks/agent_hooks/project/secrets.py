"""The files that hold credentials in any project."""

from __future__ import annotations

import os

_NAMES = {".env", ".envrc", ".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials", ".htpasswd", ".my.cnf"}
_NAMES |= {".vault-token", ".dev.vars", ".s3cfg", "credentials.json", "service-account.json", "secrets.toml"}
_STARTS = (".env.", ".env*", ".env-", ".env_", ".envrc.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_ENDINGS = (".env", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".keychain-db")
_EXAMPLE_WORDS = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}
_CODE_ENDINGS = (".pub", ".ts", ".js", ".py", ".md", ".go")
_PUBLIC_PEM_WORDS = ("cert", "chain", "bundle", "crt", "csr", "pub", "ca.", "roots")
_PUBLIC_SSH_FILES = ("config", "known_hosts", "authorized_keys", "allowed_signers")
_ANYWHERE = ("/.aws/credentials", "/.docker/config.json", "/.kube/config", "/etc/shadow", "/kubernetes/admin.conf")
_IN_HOME = (
    *(".npmrc", ".gnupg", ".aws/sso/cache", ".azure", ".password-store", ".config/gcloud", ".config/gh/hosts.yml"),
    *(".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".terraform.d/credentials.tfrc.json"),
    *(".config/git/credentials", ".config/containers/auth.json"),
)


def is_example(path: str) -> bool:
    name = os.path.basename(path).lower()
    return not _EXAMPLE_WORDS.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))


def is_secret(path: str, home: str) -> bool:
    folder, _, name = path.lower().rpartition("/")
    if path.endswith(_ANYWHERE) or path in (f"{home}/.ssh", f"{home}/.aws"):
        return True
    if path.startswith(f"{home}/.") and any(f"{path}/".startswith(f"{home}/{entry}/") for entry in _IN_HOME):
        return True
    if name.endswith(_CODE_ENDINGS):
        return False
    if folder.endswith("/.ssh"):
        return not name.startswith(_PUBLIC_SSH_FILES)
    if name.endswith(".pem"):
        named = _is_private_pem(name)
    else:
        named = name in _NAMES or name.startswith(_STARTS) or (name.endswith(_ENDINGS) and "public" not in name)
    return named and not is_example(name) and not os.path.isdir(path)  # a virtual environment may be called .env


def _is_private_pem(name: str) -> bool:
    if "priv" in name or ("key" in name and "pub" not in name):
        return True
    return not any(word in name for word in _PUBLIC_PEM_WORDS)
