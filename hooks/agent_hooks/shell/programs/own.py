"""Our own programs, when an agent turns them on the hooks."""

from __future__ import annotations

from ...config import FILE_NAME
from ...effects import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def command_line(call: Call) -> None:
    options = call.options("--host --dir")
    action, repo, *_ = [*options.operands, ".", "."]
    if action in ("init", "uninstall") and not options.dry_run:
        call.write(f"{repo}/{FILE_NAME}")


def prompt_router(call: Call) -> None:
    """Piping a test prompt in is fine; an approval, or input that cannot be seen, is not."""
    is_router = any(arg.endswith("prompt_router.py") for arg in call.argv)
    if is_router and ("approve" in call.stdin.lower() or UNKNOWN in call.stdin or "\\u" in call.stdin):
        call.risk("paths.hooks", "only the user can give an approval")
