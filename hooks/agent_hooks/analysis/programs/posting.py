"""Mail, pull requests and tickets, through tools other than `mail` and `gh`."""

from __future__ import annotations

from .tables import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_SENDS = {
    "outbound.mail": {
        "aws": "ses|sesv2 send-*, sns publish",
        "gog": "gmail ** send",
        "himalaya": "message|template send",
    },
    "outbound.forge": {
        "hub": "pull-request|create|delete|fork, pr merge, issue|release create|edit|update|delete",
        "tea": "pr|pulls|issue|issues|release|releases create|merge|close|edit|delete, comment",
        "gt": "submit|ss|merge, stack submit",
        "az": "repos pr create|update|set-vote, boards work-item create|update",
        "jira": "issue create|edit|move|assign|delete, issue comment add",
    },
}


def match(call: Call) -> bool:
    invocation = Invocation(call)
    if invocation.is_help_or_dry_run or invocation.options.has("--endpoint-url"):  # an emulator
        return False
    rule = next((rule for rule, table in _SENDS.items() if invocation.is_in(table)), "")
    if rule:
        call.send(rule, " ".join([call.name, *invocation.operands[:2]]), call.name, [*call.args, call.stdin])
    return bool(rule)
