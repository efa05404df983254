"""Every guard rule: its default decision, and what the agent should do instead. Text in backticks must pass."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects import Effect

_TELL_USER = "If it is really needed, ask the user to run it."
_CONFIRM = "Go on only if the user wants exactly this."
RULES = {
    "paths.protected": ("deny", "Change what it is made from and run its generator, or ask the user."),
    "paths.secret": ("deny", "Read its example file instead, or use it without showing it, as in `source .env`."),
    "paths.outside": ("deny", "Work inside the project or in a temp folder, such as one from `mktemp -d`."),
    "paths.hooks": ("deny", "Only the user changes the hooks. Tell them what you need and why."),
    "delete.catastrophic": ("deny", "Name the exact files that you mean to delete."),
    "delete.permissions": ("deny", "Name the exact files that you mean to change."),
    "delete.disk": ("deny", _TELL_USER),
    "delete.uncommitted": ("ask", "Save the work first with `git stash -u`, or delete only what you made."),
    "delete.unresolved": ("ask", "Write the path out, so that it can be checked."),
    "git.discard": ("ask", "Uncommitted work can be saved first with `git stash -u`."),
    "git.force-push": ("ask", "Use `git push --force-with-lease`."),
    "git.delete-remote": ("ask", _CONFIRM),
    "git.drop-stash": ("ask", "See what is in there with `git stash list`."),
    "git.drop-history": ("ask", _CONFIRM),
    "git.skip-hooks": ("ask", "Fix what the git hook reports instead."),
    "db.drop": ("deny", "Write it as a migration file, or ask the user to run it."),
    "db.all-rows": ("ask", "Name the rows with a WHERE clause."),
    "db.flush": ("ask", "Delete only the keys that you mean."),
    "db.reset": ("ask", _CONFIRM),
    "infra.destroy": ("ask", "Show the user a plan or a dry run first."),
    "infra.deploy": ("ask", _CONFIRM),
    "outbound.http": ("ask", ""),
    "outbound.forge": ("ask", ""),
    "outbound.publish": ("ask", ""),
    "outbound.mail": ("ask", ""),
    "outbound.mcp": ("ask", ""),
    "exec.downloaded": ("ask", "Save it to a file and read it first."),
    "exec.unparsed": ("ask", "Fix the syntax, or put it in a script file."),
    "commands.match": ("deny", ""),
}


class Finding:
    """A rule that an effect breaks. `subject` is the path, host, tool or phrase that the config can name."""

    def __init__(self, rule: str, effect: Effect, why: str, subject: str = "", decision: str = "") -> None:
        self.rule, self.effect, self.why, self.subject = rule, effect, why, subject
        self.decision = decision  # set here when the config speaks of this very command, host or tool
