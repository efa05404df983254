"""`gh` and `glab`."""

from __future__ import annotations

from ...model.git_effects import Push
from ..traces import FETCHED
from ..web import is_graphql_query
from .http import loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_WRITING_VERBS = {
    *("create", "new", "edit", "update", "delete", "remove", "comment", "note", "close", "reopen", "merge", "review"),
    *("approve", "revoke", "ready", "lock", "unlock", "pin", "unpin", "transfer", "upload", "fork", "rename", "set"),
    *("archive", "unarchive", "run", "rerun", "retry", "cancel", "enable", "disable", "add", "revert", "develop"),
    *("delete-asset", "update-branch", "item-add", "item-create", "item-edit", "item-delete", "trigger", "rebase"),
}
_LOCAL_GROUPS = {"alias", "auth", "config", "extension", "completion", "help", "search", "browse"}
_TEXT = "-t --title -b --body -m --message --notes --description"
_FILES = "-F --body-file --notes-file --env-file"
_FIELDS = "-f -F --field --raw-field"


def forge(call: Call) -> None:
    options = call.options(f"-R --repo {_TEXT} {_FILES} -B --base -H --head -l --label -a --assignee -q --jq")
    group, verb, subjects = options.operand(0), options.operand(1), options.operands[2:]
    if verb in ("deploy-key", "autolink"):  # groups inside `repo`
        group, verb, subjects = verb, options.operand(2), options.operands[3:]
    writes = verb in _WRITING_VERBS or (verb == "sync" and subjects)  # a bare `repo sync` only pulls
    if group == "api":
        _api(call)
    elif group in ("auth", "config"):
        from .secret_stores import match

        match(call)
    elif writes and group not in _LOCAL_GROUPS and not (options.dry_run or options.has("-h --web")):
        files = options.values(_FILES) + (subjects if group in ("gist", "release") else [])
        call.read(*files, *(options.values("-f") if group == "secret" else []))
        texts = ["***"] if group == "secret" else options.values(_TEXT) + [call.content(file) for file in files]
        target = " ".join([options.value("-R --repo") or "this repo", *subjects[:1]])
        call.send("outbound.forge", f"{call.name} {group} {verb}", target, texts)
        if group in ("pr", "mr") and verb in ("create", "new"):
            call.add(Push(call.scope.cwd))


def _api(call: Call) -> None:
    options = call.options(f"-X --method {_FIELDS} --input -H --header -q --jq -t --template --hostname --cache -p")
    endpoint = options.operand(1)
    payload = options.values("-f --raw-field") + [loaded(call, field, "=@") for field in options.values("-F --field")]
    payload += [loaded(call, f"@{file}", "@") for file in options.values("--input")]
    method = options.value("-X --method").upper() or ("POST" if payload else "GET")
    call.output = FETCHED
    if method not in ("GET", "HEAD") and not is_graphql_query(endpoint, payload):
        call.send("outbound.forge", f"{call.name} api {method}", endpoint, payload)
