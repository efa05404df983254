"""Programs that print a secret. Whether anyone sees it depends on where their output goes."""

from __future__ import annotations

from ...model.secret_effects import SecretOutput
from ...project.secrets import is_secret
from .. import traces
from .filters import filter_options, mark_output
from .tables import GLOBAL_OPTIONS, Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_PRINTS = {
    "vault bao": "kv get, read ?*, print token, token create|lookup, unwrap",
    "op": "read !--out-file|-o, item get --reveal|--otp|--format=json"
    ", document get !--out-file|-o, inject !--out-file|-o",
    "bw": "get password|item|notes|totp, list items, unlock, export --raw",
    "bws": "secret get|list",
    "lpass": "show !--clip|-c !--url !--username !--name, export",
    "pass gopass": "show ?* !--clip|-c, */* $ !--clip|-c, grep",
    "rbw keyring": "get",
    "secret-tool": "lookup|search",
    "security": "find-generic-password|find-internet-password -w|-g, dump-keychain -d",
    "doppler": "secrets $ !--only-names, secrets get, secrets download --no-file, configure get token",
    "infisical": "secrets $, secrets get, export !--output-file",
    "sops": "-d|--decrypt !-i|--in-place|--output, decrypt !-i|--in-place|--output",
    "ansible-vault": "view",
    "chamber": "read|export|env",
    "dotenvx": "get|keypair",
    "gpg": "--export-secret-keys|--export-secret-subkeys !-o|--output",
    "rclone": "config show|dump",
    "rails": "credentials:show|credentials:fetch",
    "aws": "secretsmanager get-secret-value|batch-get-secret-value, ssm get-parameter* --with-decryption"
    ", configure get *secret*|*token*, configure export-credentials, ecr|ecr-public get-login-password"
    ", sts get-session-token|assume-role*|get-federation-token, iam create-access-key, eks get-token"
    ", ecr|codeartifact get-authorization-token, rds generate-db-auth-token, sso get-role-credentials",
    "aws-vault": "export",
    "gcloud": "secrets versions access !--out-file, auth ** print-*-token, services api-keys get-key-string",
    "az": "keyvault secret show, account get-access-token, ** keys list, ** show-connection-string|list-keys"
    ", acr credential show, ad sp create-for-rbac, ad * credential reset, * config appsettings list",
    "doctl": "auth token, databases connection",
    "kubectl oc": "get secret|secrets|secret/*|secrets/* -o=*json*|-o=yaml|-o=*template*|--output=*json*|--output=yaml"
    ", config view --raw|--flatten, create token, view-secret ?* ?*",
    "oc": "whoami -t|--show-token",
    "heroku": "config $, config:get, auth:token, pg:credentials:url|redis:credentials, authorizations:create",
    "railway": "variables|variable|vars $ !--set, variables|variable list",
    "netlify": "env:get, env:list --plain|--json",
    "fly flyctl": "auth token, tokens create",
    "wrangler": "auth token",
    "firebase": "functions:secrets:access|functions:config:get",
    "supabase": "projects api-keys",
    "pulumi": "--show-secrets",
    "terraform tofu": "state pull, output *password*|*secret*|*token*|*private_key*",
    "gh glab": "auth token, auth status -t|--show-token, auth git-credential get, config get *token",
    "git": "** credential fill, ** credential-* get",
    "git-credential-osxkeychain git-credential-manager docker-credential-desktop docker-credential-osxkeychain": "get",
}
# These are asked for one value by name, and most of their values are plain settings.
_BY_NAME = {"heroku": "config:get", "netlify": "env:get", "dotenvx": "get ?*", "doppler infisical": "secrets get"}
_SECRET_NAMES = ("key", "secret", "token", "pass", "url", "uri", "dsn", "credential", "auth", "private")
_SHOW_WHOLE_LINES = ("cat", "head", "tail", "less", "more")
_ASKS_FOR_NO_SECRET = {"vault bao": "read sys/*|*/config|*/role/*|*/roles/*"}
_VALUED = {"security": "-s -a -l", "gh": "-h --hostname", "sops": "", "op": "--format --vault --account --fields"}
_PLAIN_FIELDS = "name type arn version versionid id expireson expiration creationtimestamp annotations labels".split()


class Secret(traces.Source):
    def __init__(self, effect: SecretOutput) -> None:
        self._effect = effect

    def on_shown(self) -> None:
        self._effect.is_shown = True

    def on_read_by(self, call: Call) -> None:
        if filter_options(call) and not _leaves_out_values(call.name, " ".join(call.args)):
            mark_output(call, self)


def match(call: Call) -> bool:
    invocation = Invocation(call, _VALUED.get(call.name, f"{GLOBAL_OPTIONS} -o -p --query --template"))
    if invocation.is_help_or_dry_run or not invocation.is_in(_PRINTS) or _picks_no_secret(invocation):
        return False
    _prints_secret(call)
    return True


def read_elsewhere(call: Call, files: list[str], pattern: str) -> None:
    """The path rules do not reach another machine or a container, but a secret shown there is shown here."""
    seeks_secret = call.name.endswith("grep") and any(word in pattern.lower() for word in _SECRET_NAMES)
    shows_values = call.name in _SHOW_WHOLE_LINES or (seeks_secret and not call.options().has("-o --only-matching"))
    if shows_values and any(is_secret(call.path(file), call.scope.text("HOME")) for file in files):
        _prints_secret(call)


def _prints_secret(call: Call) -> None:
    effect = SecretOutput()
    call.add(effect)
    call.output = traces.line_standing_for(Secret(effect))


def _picks_no_secret(invocation: Invocation) -> bool:
    if invocation.is_in(_BY_NAME):
        names = " ".join(invocation.operands[2 if invocation.operands[0] == "secrets" else 1 :]).lower()
        return not any(word in names for word in _SECRET_NAMES)
    template = invocation.options.value("-o --output").partition("=")[2]
    query = invocation.options.value("--query") or template
    return invocation.is_in(_ASKS_FOR_NO_SECRET) or (bool(query) and _names_no_secret(query))


def _names_no_secret(query: str) -> bool:
    """A query such as `.metadata.name` or `expiresOn`."""
    last_field = query.lower().rpartition(".")[2].strip("{}[]'\" ")
    is_one_field = "," not in query and query.count("{") <= 1
    return is_one_field and last_field in _PLAIN_FIELDS and ".data." not in query


def _leaves_out_values(program: str, script: str) -> bool:
    """The usual ways to show only the names."""
    squeezed = script.replace(" ", "").replace('"', "")
    if program in ("jq", "yq"):
        last_step = squeezed.replace("|.", ".").removesuffix("[]")
        ends_in_names = last_step.endswith(("keys", "keys_unsorted", "length", "entries[].key"))
        return ends_in_names or "has(" in squeezed or _names_no_secret(script)
    if program == "sed":
        return any(f"{mark}.*" in squeezed for mark in "=:") and "\\1" not in squeezed.rpartition(".*")[2]
    return squeezed.endswith(("-f1", "{print$1}"))
