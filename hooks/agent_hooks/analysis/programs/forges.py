"""`gh` and `glab`."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Send
from ...model.git_effects import Push
from ..traces import FETCHED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_WRITING_VERBS = {
    *("create", "new", "edit", "update", "delete", "remove", "comment", "note", "close", "reopen", "merge", "review"),
    *("approve", "revoke", "ready", "lock", "unlock", "pin", "unpin", "transfer", "upload", "fork", "rename", "set"),
    *("archive", "unarchive", "run", "rerun", "retry", "cancel", "enable", "disable", "add", "revert", "develop"),
    *("delete-asset", "update-branch", "item-add", "item-create", "item-edit", "item-delete", "trigger", "rebase"),
}
# These make another operation of a verb: whoever allows comments has not allowed deleting one.
_GRAVER_FLAGS = {
    "comment": ["--delete-last"],
    "review": ["--approve -a", "--request-changes -r"],
    "merge": ["--admin", "--delete-branch -d"],
    "close": ["--delete-branch -d"],
    "edit": ["--visibility"],
    "create": ["--public"],
}
# Whoever allows deleting one repo has not allowed deleting the next.
_ONE_AT_A_TIME = {"delete", "delete-asset", "item-delete", "archive", "transfer", "rename"}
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
        action = f"{call.name} {group} {verb}"
        operation = "" if verb in _ONE_AT_A_TIME else " ".join([action, *_graver_flags(call, verb)])
        _send(call, Send("outbound.forge", action, target, texts), operation)
        if group in ("pr", "mr") and verb in ("create", "new"):
            call.add(Push(call.scope.cwd))


def _api(call: Call) -> None:
    from ..web import is_graphql_query
    from .http import payload_value

    options = call.options(f"-X --method {_FIELDS} --input -H --header -q --jq -t --template --hostname --cache -p")
    endpoint = options.operand(1)
    payload = options.values("-f --raw-field") + [
        payload_value(call, field, "=@") for field in options.values("-F --field")
    ]
    payload += [payload_value(call, f"@{file}", "@") for file in options.values("--input")]
    method = options.value("-X --method").upper() or ("POST" if payload else "GET")
    call.output = FETCHED
    if method not in ("GET", "HEAD") and not is_graphql_query(endpoint, payload):
        action = f"{call.name} api {method}"
        _send(call, Send("outbound.forge", action, endpoint, payload), f"{action} {_endpoint_kind(endpoint, payload)}")


def _send(call: Call, send: Send, operation: str) -> None:
    send.operation = "" if UNKNOWN in operation else operation
    call.add(send)


def _graver_flags(call: Call, verb: str) -> list[str]:
    given = {arg.partition("=")[0] for arg in call.args}
    bundles = [arg[1:] for arg in call.args if arg.startswith("-") and arg[1:].isalpha()]  # as in `-sd`
    given.update(f"-{letter}" for bundle in bundles for letter in bundle)
    return [names[0] for names in map(str.split, _GRAVER_FLAGS.get(verb, ())) if given.intersection(names)]


def _endpoint_kind(endpoint: str, payload: list[str]) -> str:
    """With N for each number. All of GraphQL has one endpoint, so there the mutations tell."""
    names = endpoint.partition("?")[0].strip("/").split("/")
    if names[-1] == "graphql":
        return f"{'/'.join(names)} {_mutations(payload)}"
    kept = {"repos": 3, "projects": 2}.get(names[0], 0)  # `projects/42` names the project, so its number stays
    return "/".join([*names[:kept], *("N" if name.isdecimal() else name for name in names[kept:])])


def _mutations(payload: list[str]) -> str:
    import re

    query = " ".join(field for field in payload if field.startswith("query="))
    without_texts = re.sub(r'"(?:\\.|[^"\\])*"|#.*', " ", query)
    called = sorted(set(re.findall(r"\b(\w+)[\s,]*\(", without_texts.partition("{")[2])))
    return "+".join(called) if called and UNKNOWN not in without_texts else UNKNOWN
