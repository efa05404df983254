"""The files that hold credentials in any project."""

from __future__ import annotations

import os

_NAMES = {".env", ".envrc", ".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials", ".htpasswd", ".my.cnf"}
_NAMES |= {".vault-token", ".dev.vars", ".s3cfg", "credentials.json", "service-account.json", "secrets.toml"}
_NAMES |= {".flaskenv", ".secrets", ".boto", ".dockercfg", ".vault_pass", ".vault-pass", ".mylogin.cnf", ".authinfo"}
_NAMES |= {"service_account.json", "serviceaccountkey.json", "service-account-key.json", "kubeconfig", "rclone.conf"}
_NAMES |= {"application_default_credentials.json", "terraform.tfstate", "terraform.tfstate.backup", "secrets.tfvars"}
_STARTS = (".dev.vars.", ".env.", ".env*", ".env-", ".env_", ".envrc.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_ENDINGS = (".env", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".keychain-db", ".p8", ".kdbx", ".kubeconfig")
_GOOGLE_KEY_WORDS = ("client_secret_", "firebase-adminsdk")  # in the names of the JSON files that it hands out
_EXAMPLE_WORDS = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}
_CODE_ENDINGS = (".pub", ".ts", ".js", ".py", ".md", ".go")
_PUBLIC_PEM_WORDS = ("cert", "chain", "bundle", "crt", "csr", "pub", "ca.", "roots")
_PUBLIC_SSH_FILES = ("config", "known_hosts", "authorized_keys", "allowed_signers")
_ANYWHERE = ("/.aws/credentials", "/.docker/config.json", "/.kube/config", "/etc/shadow", "/kubernetes/admin.conf")
_IN_HOME = (
    *(".npmrc", ".gnupg", ".aws/sso/cache", ".azure", ".password-store", ".config/gcloud", ".config/gh/hosts.yml"),
    *(".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".terraform.d/credentials.tfrc.json"),
    *(".config/git/credentials", ".config/containers/auth.json", ".config/glab-cli/config.yml", ".config/hub"),
    *(".aws/cli/cache", ".oci", ".config/doctl", ".config/hcloud", ".fly/config.yml", ".railway/config.json"),
    *(".config/netlify/config.json", ".local/share/com.vercel.cli/auth.json", ".supabase/access-token"),
    *(".wrangler/config", ".config/.wrangler/config", ".config/configstore/firebase-tools.json"),
    *(".config/stripe", ".doppler", ".config/op"),
    *(".pulumi/credentials.json", ".config/sops/age", ".cache/huggingface/token", ".cache/huggingface/stored_tokens"),
    *(".huggingface/token", ".kaggle/kaggle.json", ".databrickscfg", ".modal.toml", ".composer/auth.json"),
    *(".config/composer/auth.json", ".config/pypoetry/auth.toml", ".local/share/keyrings", ".cloudflared/cert.pem"),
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
    if folder.endswith("/.terraform"):  # its state file only names the backend
        return False
    if folder.endswith("/.ssh"):
        return not name.startswith(_PUBLIC_SSH_FILES)
    if name.endswith(".json") and any(word in name for word in _GOOGLE_KEY_WORDS):
        named = True
    elif name.endswith(".pem"):
        named = _is_private_pem(name)
    else:
        named = name in _NAMES or name.startswith(_STARTS) or (name.endswith(_ENDINGS) and "public" not in name)
    return named and not is_example(name) and not os.path.isdir(path)  # a virtual environment may be called .env


def _is_private_pem(name: str) -> bool:
    if "priv" in name or ("key" in name and "pub" not in name):
        return True
    return not any(word in name for word in _PUBLIC_PEM_WORDS)
