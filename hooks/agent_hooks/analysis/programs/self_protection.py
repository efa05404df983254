"""Our own programs, and the agent's, when it turns them on the hooks."""

from __future__ import annotations

from ...model import approval_codes
from ...model.effects import UNKNOWN, Restore
from ...project.config import FILE_NAME
from ...support.paths import join, within
from ..targets import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_REMOVING_VERBS = {"disable", "uninstall", "remove", "rm"}
_ONLY_THE_USER = "only the user can give an approval"


def command_line(call: Call) -> None:
    options = call.options("--host --dir --repo --to --show", abbreviated=True)
    action, repo, *_ = [*options.operands, ".", "."]
    installs = action in ("init", "uninstall") and not options.dry_run
    if action == "trust" and not options.asks_for_help:
        call.risk("paths.hooks", "only the user can trust a repo, or take the trust back")
    elif installs and options.has("--user"):
        call.risk("paths.hooks", "only the user can change the hooks of all their repos")
    elif installs or UNKNOWN in action:
        call.write(f"{repo}/{FILE_NAME}")
    elif action == "history" and (options.has("--clear") or any(UNKNOWN in word for word in options.operands)):
        call.risk("paths.hooks", "only the user can clear the history")
    elif action == "undo" and not options.dry_run:
        _undo(call, options.operands[1:], options.value("--repo"))


def _undo(call: Call, paths: list[str], repo: str) -> None:
    here, root = call.scope.cwd, normalised(call.path(repo)) if repo else call.project_root
    start = here if within(here, root) or not repo else root
    targets = [normalised(call.path(join(start, path))) for path in paths]
    if not targets or any(UNKNOWN in target or target == root for target in targets):
        call.risk("paths.hooks", "only the user can undo a whole turn; name the files to bring back")
        return
    for target in targets:
        call.affect(Restore, [target], recursive=call.is_folder(target))


def other_mention(call: Call) -> None:
    """Our command under a name that only running could tell, or an agent CLI that takes our plugin out."""
    if UNKNOWN in call.name:
        command_line(call)
    elif call.args[:1] in (["plugin"], ["plugins"]) and not _REMOVING_VERBS.isdisjoint(call.args):
        call.risk("paths.hooks", "only the user can switch the hooks off")


def prompt_router(call: Call) -> None:
    """Piping a test prompt in is fine; an approval, or input that cannot be seen, is not."""
    is_router = any(arg.endswith(("prompt_router.py", "prompt_router")) for arg in call.argv)
    if is_router and ("approve" in call.stdin.lower() or UNKNOWN in call.stdin or "\\u" in call.stdin):
        call.risk("paths.hooks", _ONLY_THE_USER)


def typed_approval(call: Call) -> None:
    """An agent CLI that resumes the session, or `tmux send-keys`, would pass it on as the user's prompt."""
    texts = [call.stdin, *(arg.rpartition("=")[2] for arg in call.args)]
    if any(approval_codes.is_surely_approval(text) for text in texts):
        call.risk("paths.hooks", _ONLY_THE_USER)
