"""Every guard rule, and the finding that an effect breaks one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import Effect


class Rule:
    def __init__(self, id: str, default: str, advice: str = "") -> None:
        self.id = id
        self.default = default
        self.advice = advice  # what the agent should do instead; a command in backticks must pass


class Finding:
    def __init__(
        self, rule: str, effect: Effect, why: str, *, subject: str = "", default: str = "", advice: str = ""
    ) -> None:
        self.rule = rule
        self.effect = effect
        self.why = why
        self.subject = subject  # the path, host or tool that the config can name
        self.default = default or RULES[rule].default
        self.decision = self.default  # until the judge has held it against the config
        self.operation = ""  # the judge names it
        self.is_final = False  # a deny that no approval lifts
        self.advice = advice or RULES[rule].advice
        self.at_stake: list[str] = []  # the files whose uncommitted work it would lose


_TELL_USER = "If it is really needed, ask the user to run it."
_CONFIRM = "Go on only if exactly this is wanted."
_RULES = (
    Rule("paths.protected", "deny", "Change what it is made from and run its generator, or ask the user."),
    Rule("paths.secret", "deny", "Read its example file instead, or use it without showing it, as in `source .env`."),
    Rule("paths.outside", "deny", "Work inside the project or in a temp folder, such as one from `mktemp -d`."),
    Rule("paths.hooks", "deny", "Only the user changes the hooks. Tell them what you need and why."),
    Rule("delete.catastrophic", "deny", "Name the exact files that you mean to delete."),
    Rule("delete.permissions", "deny", "Name the exact files that you mean to change."),
    Rule("delete.disk", "deny", _TELL_USER),
    Rule("delete.uncommitted", "ask", "Save the work first with `git stash -u`, or delete only what you made."),
    Rule("delete.unrecoverable", "ask", "Move it aside instead, or go on only if the user wants it gone for good."),
    Rule("delete.unresolved", "ask", "Write the path out, so that it can be checked."),
    Rule("git.discard", "ask", "Uncommitted work can be saved first with `git stash -u`."),
    Rule("git.force-push", "ask", "Use `git push --force-with-lease`."),
    Rule("git.delete-remote", "ask", _CONFIRM),
    Rule("git.drop-stash", "ask", "See what is in there with `git stash list`."),
    Rule("git.drop-history", "ask", _CONFIRM),
    Rule("git.push-default", "pass", "Push a branch of your own, and open a pull request."),
    Rule("git.skip-hooks", "ask", "Fix what the git hook reports instead."),
    Rule("db.drop", "deny", "Write it as a migration file, or ask the user to run it."),
    Rule("db.all-rows", "ask", "Name the rows with a WHERE clause."),
    Rule("db.flush", "ask", "Delete only the keys that you mean."),
    Rule("db.reset", "ask", _CONFIRM),
    Rule("infra.destroy", "ask", "Show the user a plan or a dry run first."),
    Rule("infra.deploy", "ask", _CONFIRM),
    Rule("process.kill", "ask", "Stop only the process that you started, by its pid, its port or its full command."),
    Rule("system.change", "ask", _CONFIRM),
    Rule("remote.change", "ask", _CONFIRM),
    Rule("secrets.show", "ask", "Capture it in a variable, or pipe it to the program that needs it."),
    Rule("secrets.write", "ask", "Read it from the environment or an ignored file, and write a placeholder here."),
    Rule("outbound.http", "ask"),
    Rule("outbound.forge", "ask"),
    Rule("outbound.publish", "ask"),
    Rule("outbound.mail", "ask"),
    Rule("outbound.mcp", "ask"),
    Rule("exec.downloaded", "ask", "Save it to a file and read it first."),
    Rule("exec.unparsed", "ask", "Fix the syntax, or run it in smaller parts."),
    Rule("checks.push", "ask", "Fix this first, or go on only if the user wants it published as it is."),
    Rule("commands.match", "deny"),
)
RULES = {rule.id: rule for rule in _RULES}
