"""Our own programs, and the agent's, when it turns them on the hooks."""

from __future__ import annotations

from ...model import approval_codes
from ...model.effects import UNKNOWN
from ...project.config import FILE_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_ONLY_THE_USER = "only the user can give an approval"


def command_line(call: Call) -> None:
    options = call.options("--host --dir", abbreviated=True)
    action, repo, *_ = [*options.operands, ".", "."]
    if action in ("init", "uninstall") and not options.dry_run:
        call.write(f"{repo}/{FILE_NAME}")


def prompt_router(call: Call) -> None:
    """Piping a test prompt in is fine; an approval, or input that cannot be seen, is not."""
    is_router = any(arg.endswith("prompt_router.py") for arg in call.argv)
    if is_router and ("approve" in call.stdin.lower() or UNKNOWN in call.stdin or "\\u" in call.stdin):
        call.risk("paths.hooks", _ONLY_THE_USER)


def typed_approval(call: Call) -> None:
    """An agent CLI that resumes the session, or `tmux send-keys`, would pass it on as the user's prompt."""
    texts = [call.stdin, *(arg.rpartition("=")[2] for arg in call.args)]
    if any(approval_codes.is_surely_approval(text) for text in texts):
        call.risk("paths.hooks", _ONLY_THE_USER)
