"""git. What a discard would lose is left to the policy, which asks the repo."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support.git_files import top_level
from .. import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

_HOOK_SWITCHES = {"HUSKY": ("0",), "LEFTHOOK": ("0", "false"), "HUSKY_SKIP_HOOKS": ("1", "true")}
_RUNS_HOOKS = {"commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert"}
_MESSAGE = "-m --message -F --file"
_VALUED = {  # each subcommand's options that take a value
    "checkout": "-b -B --orphan --pathspec-from-file",
    "switch": "-c -C --create",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "stash": "-m --message",
    "commit": f"{_MESSAGE} -C -c -t --author --date --fixup --squash --trailer -S? -u?",
    "push": "-o --push-option --repo",
    "worktree": "-b -B --reason",
    "config": "-f --file --type",
    **dict.fromkeys(["show", "diff", "blame", "cat-file"], "-S -G -L"),
    "log": "-S -G -n --grep --author",
    "grep": "-e -f -A -B -C -m",
    "apply": "-p",
    "clone": "-b --branch --depth -o --origin -c --config --filter --reference -j",
    "update-ref": "-m",
    "rebase": "-x --exec",
    **dict.fromkeys(["merge", "tag", "notes"], _MESSAGE),
}
_SAVES_OR_DISCARDS = {
    *("reset", "read-tree", "checkout", "switch", "restore", "checkout-index", "clean", "rm", "stash", "add"),
    *("commit", "branch", "worktree", "update-ref"),
}
_DEPLOYING_REMOTES = ("heroku", "dokku", "production", "prod", "live")
_SWITCHED_TO = ".git/switched-to"  # no real file: the branch is remembered under this name on the pending disk
_SHOWS_NO_CONTENT = "--stat --name-only --name-status --numstat --shortstat --quiet -e -t"


def git(call: Call) -> None:
    leading = call.options("-C -c --git-dir --work-tree --namespace --config-env", in_order=True)
    subcommand, *args = leading.operands or [""]
    call.scope = call.child_scope()
    for folder in leading.values("-C --work-tree"):
        call.scope.change_folder(folder)
    settings = _settings(call, leading)
    if alias := settings.get(f"alias.{subcommand}"):
        call.run_bash(traces.concat([alias[1:] if alias.startswith("!") else f"git {alias}", *args], " "))
        return
    options = call.options(_VALUED.get(subcommand, ""), abbreviated=True, args=args)
    if options.dry_run or (options.has("-h") and subcommand != "grep"):
        return
    if subcommand in _RUNS_HOOKS and _skips_hooks(call, subcommand, options, settings):
        call.risk("git.skip-hooks", "it skips the repo's git hooks", call.scope.cwd)
    if subcommand in ("checkout", "switch"):
        _note_branch(call, options)
    if subcommand.startswith("credential"):
        _credential(call, settings)
    elif subcommand == "gc" and (options.value("--prune") or settings.get("gc.pruneexpire")) in ("now", "all"):
        _drop_history(call, options)
    elif subcommand in _SAVES_OR_DISCARDS:
        from .git_work import SUBCOMMANDS

        SUBCOMMANDS[subcommand](call, options)
    elif subcommand in _SUBCOMMANDS:
        _SUBCOMMANDS[subcommand](call, options)


def _settings(call: Call, leading: Options) -> dict[str, str]:
    """The config that this call alone is given, by `-c` or through the environment."""
    text = call.scope.text
    keys = [name for name in call.scope.variables if name.startswith("GIT_CONFIG_KEY_")]
    pairs = [f"{text(key)}={text(key.replace('KEY', 'VALUE'))}" for key in keys] + leading.values("-c")
    return {key.lower(): value for key, _, value in (pair.partition("=") for pair in pairs)}


def _skips_hooks(call: Call, subcommand: str, options: Options, settings: dict[str, str]) -> bool:
    return (
        options.has("--no-verify -n" if subcommand == "commit" else "--no-verify")
        or "core.hookspath" in settings
        or any(call.scope.text(name) in values for name, values in _HOOK_SWITCHES.items())
        or (subcommand in ("commit", "push") and bool(call.scope.text("SKIP")))
    )


def _move(call: Call, options: Options) -> None:
    if not options.has("-n"):
        call.act_as("mv", "--", *options.operands)


def _push(call: Call, options: Options) -> None:
    refs = options.operands[1:]
    if options.has("-n"):
        return
    if options.has("-d --delete --prune") or any(ref.lstrip("+").startswith(":") and ref != ":" for ref in refs):
        call.risk("git.delete-remote", "it deletes a branch or tag on the remote")
        return
    from ...model.push_effects import BranchPush

    remote = options.operand(0) or "origin"
    call.add(BranchPush(call.scope.cwd, remote, _pushed_branches(call, options)))
    if remote in _DEPLOYING_REMOTES:
        call.risk("infra.deploy", "a push to this remote deploys to production")
    if options.has("-f --force --mirror") or any(ref.startswith("+") for ref in refs):
        call.risk("git.force-push", "it can overwrite other people's commits on the remote")


def _note_branch(call: Call, options: Options) -> None:
    """A push later in the same command line starts from the branch that this one switches to."""
    names_a_branch = len(options.operands) == 1 and not os.path.lexists(call.path(options.operands[0]))
    if branch := options.value("-b -B -c -C --create --orphan") or (options.operands[0] if names_a_branch else ""):
        call.disk.write(call.path(_SWITCHED_TO), branch)


def _pushed_branches(call: Call, options: Options) -> list[str]:
    from ...model.push_effects import CURRENT_BRANCH, EVERY_BRANCH

    if options.has("--all --branches --mirror"):
        return [EVERY_BRANCH]
    switched_to = call.disk.content(call.path(_SWITCHED_TO)).partition("\n")[0]
    current = CURRENT_BRANCH if switched_to in (UNKNOWN, "-") else switched_to
    refs = options.operands[1:] or ([] if options.has("--tags") else ["HEAD"])
    names = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
    # An unknown name is nearly always `$(git branch --show-current)`.
    return [current if name in ("HEAD", "@", UNKNOWN) else name for name in names]


def _credential(call: Call, settings: dict[str, str]) -> None:
    if "credential.helper" not in settings:  # with a helper of its own, it does not reach the user's store
        from .secret_stores import match

        match(call)


def _reflog(call: Call, options: Options) -> None:
    if options.operands and options.operands[0] in ("expire", "delete", "drop"):
        _drop_history(call, options)


def _drop_history(call: Call, options: Options) -> None:
    if not options.has("-n --analyze"):
        call.risk("git.drop-history", "it removes the records from which lost commits are recovered", call.scope.cwd)


def _config(call: Call, options: Options) -> None:
    words = list(options.operands)
    action = words.pop(0) if words and words[0] in ("get", "set", "unset") else ""
    removes = action == "unset" or options.has("--unset --unset-all")
    only_reads = action == "get" or len(words) < 2 or options.has("--get --get-all --get-regexp")
    if only_reads and not removes:
        return
    if words and words[0].lower() == "core.hookspath":
        call.risk("git.skip-hooks", "it redirects the repo's git hooks", call.scope.cwd)
    elif options.has("--global"):
        call.edit(f"{call.scope.text('HOME')}/.gitconfig")
    elif options.has("--system"):
        call.edit("/etc/gitconfig")


def _read_objects(call: Call, operands: list[str]) -> None:
    """Each is a path, or `revision:path`."""
    call.read(*(traces.cut(operand, operand.rfind(":") + 1) for operand in operands if not operand.startswith(":")))


def _show(call: Call, options: Options) -> None:
    if not options.has(_SHOWS_NO_CONTENT):
        _read_objects(call, options.operands)


def _log(call: Call, options: Options) -> None:
    if options.has("-p --patch -u"):
        _show(call, options)


def _grep(call: Call, options: Options) -> None:
    if not options.has("-l -L -c -q --name-only"):
        _read_objects(call, options.operands if options.has("-e -f") else options.operands[1:])


def _apply(call: Call, options: Options) -> None:
    from .patching import diff_paths

    if not options.has("--cached --check --stat --numstat --summary"):
        call.edit(*diff_paths("".join(map(call.content, options.operands or ["-"])), options.value("-p") or "1"))


def _clone(call: Call, options: Options) -> None:
    if len(options.operands) > 1:
        call.write(options.operands[1])
    elif options.operands:
        call.write("./" + os.path.basename(options.operands[0].rstrip("/")).removesuffix(".git"))


def _rebase(call: Call, options: Options) -> None:
    for command in options.values("-x --exec"):
        with call.branch():
            call.run_bash(command)


def _submodule(call: Call, options: Options) -> None:
    if options.operands[:1] == ["foreach"]:
        command = call.options(in_order=True, args=call.args[call.args.index("foreach") + 1 :]).operands
        with call.branch():
            call.run_bash(traces.concat(command, " "), call.child_scope(UNKNOWN))


def _rev_parse(call: Call, options: Options) -> None:
    if "--show-toplevel" in options.names and UNKNOWN not in call.scope.cwd:
        call.output = (top_level(call.scope.cwd) or UNKNOWN) + "\n"


_SUBCOMMANDS = {
    "mv": _move,
    "push": _push,
    "reflog": _reflog,
    **dict.fromkeys(["prune", "filter-repo", "filter-branch"], _drop_history),
    "config": _config,
    **dict.fromkeys(["show", "diff", "blame", "cat-file"], _show),
    "log": _log,
    "grep": _grep,
    "apply": _apply,
    "clone": _clone,
    "rebase": _rebase,
    "submodule": _submodule,
    "rev-parse": _rev_parse,
}
