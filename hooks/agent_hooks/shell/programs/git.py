"""git. What a discard would lose is left to the policy, which asks the repo."""

from __future__ import annotations

import os

from ...effects import UNKNOWN, Effect
from ...git import top_level
from ...globs import has_wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

_HOOK_SWITCHES = {"HUSKY": ("0",), "LEFTHOOK": ("0", "false"), "HUSKY_SKIP_HOOKS": ("1", "true")}
_RUNS_HOOKS = {"commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert"}
_MESSAGE = "-m --message -F --file"


def git(call: Call) -> None:
    leading = call.options("-C -c --git-dir --work-tree --namespace --config-env", in_order=True)
    subcommand, *args = leading.operands or [""]
    call.scope = call.child()
    for folder in leading.values("-C --work-tree"):
        call.scope.change_folder(folder)
    settings = _settings(call, leading)
    if alias := settings.get(f"alias.{subcommand}"):
        call.run_script(" ".join([alias[1:] if alias.startswith("!") else f"git {alias}", *args]))
        return
    handler, valued = _SUBCOMMANDS.get(subcommand, (None, _MESSAGE))
    options = call.options(valued, args=args)
    if options.has("-h") and subcommand != "grep" or options.dry_run:
        return
    if subcommand in _RUNS_HOOKS and _skips_hooks(call, subcommand, options, settings):
        call.risk("git.skip-hooks", "it skips the repo's git hooks", call.scope.cwd)
    if subcommand == "gc":
        options.given.insert(0, ("--prune", settings.get("gc.pruneexpire", "")))
    if handler:
        handler(call, options)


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


def _work(call: Call, kind: str, which: str, args: list[str] | None = None) -> None:
    call.add(Effect(kind, call.scope.cwd, detail=which, args=args or []))


def _reset(call: Call, options: Options) -> None:
    if options.has("--hard") or (options.has("--reset") and options.has("-u")):
        _work(call, "discard", "changes")


def _checkout(call: Call, options: Options) -> None:
    operands, split = options.operands, options.separator
    if options.has("-p --patch"):
        return
    if split is None:
        looks_like_path = operands and (os.path.lexists(call.path(operands[0])) or has_wildcard(operands[0]))
        split = 0 if looks_like_path and not options.has("-b -B") else 1
    if operands[split:] or options.has("--pathspec-from-file"):
        _restore_paths(call, operands[split:], "".join(operands[:split]))
    else:
        _switch(call, options)


def _switch(call: Call, options: Options) -> None:
    if options.has("-f --force --discard-changes"):
        _work(call, "discard", "changes")


def _restore(call: Call, options: Options) -> None:
    staged = options.has("-S --staged")
    if options.has("-W --worktree") or not staged and not options.has("-p --patch"):
        _restore_paths(call, options.operands, options.value("-s --source") or ("HEAD" if staged else ""))


def _restore_paths(call: Call, paths: list[str], revision: str) -> None:
    _work(call, "discard", "changes" if revision else "unstaged", paths)
    if revision not in ("", "HEAD", "@"):
        call.write(*paths)


def _checkout_index(call: Call, options: Options) -> None:
    if options.has("-f --force") and not options.has("--prefix"):
        _work(call, "discard", "unstaged", options.operands)


def _clean(call: Call, options: Options) -> None:
    if options.has("-n -i --interactive"):
        return
    args = [f"--exclude={pattern}" for pattern in options.values("-e --exclude")]
    if options.has("-X"):
        args.append("--ignored")
    if options.has("-X") or not options.has("-x"):
        args.append("--exclude-standard")
    which = "untracked" if options.has("-d") or options.operands else "untracked files"
    _work(call, "discard", which, [*args, "--", *options.operands])


def _remove(call: Call, options: Options) -> None:
    if not options.has("--cached -n"):
        call.affect("move", options.operands, recursive=options.has("-r"))
        if options.has("-f --force"):  # without it, git refuses to lose changes
            _work(call, "discard", "changes", options.operands)


def _move(call: Call, options: Options) -> None:
    if not options.has("-n"):
        call.act_as("mv", "--", *options.operands)


def _stash(call: Call, options: Options) -> None:
    action = "push" if options.separator == 0 or not options.operands else options.operands.pop(0)
    if action in ("drop", "clear"):
        _work(call, "discard", "stashes")
    elif action in ("pop", "apply"):
        _work(call, "save", "unstash")
    elif action in ("push", "save") and not options.has("-k --keep-index -p --patch -S --staged"):
        which = "stash all" if options.has("-u --include-untracked -a --all") else "stash tracked"
        _work(call, "save", which, options.operands if action == "push" else [])


def _add(call: Call, options: Options) -> None:
    if options.has("-n -N -p -i --intent-to-add --patch"):
        return
    if options.has("-f --force"):
        call.read(*options.operands)  # how an ignored secret gets into the history
    if options.operands or options.has("-A --all -u --update"):
        _work(call, "save", "stage tracked" if options.has("-u --update") else "stage all", options.operands)


def _commit(call: Call, options: Options) -> None:
    call.read(*options.values("-F --file"))
    if options.operands or options.has("-a --all"):
        _work(call, "save", "stage tracked", options.operands)
    _work(call, "save", "commit")


def _push(call: Call, options: Options) -> None:
    refs = options.operands[1:]
    if options.has("-n"):
        return
    if options.has("-d --delete --prune") or any(ref.lstrip("+").startswith(":") and ref != ":" for ref in refs):
        call.risk("git.delete-remote", "it deletes a branch or tag on the remote")
    elif options.has("-f --force --mirror") or any(ref.startswith("+") for ref in refs):
        call.risk("git.force-push", "it can overwrite other people's commits on the remote")


def _branch(call: Call, options: Options) -> None:
    if options.has("-D") or (options.has("-d --delete") and options.has("-f --force")):
        _work(call, "discard", "branches", options.operands)


def _worktree(call: Call, options: Options) -> None:
    action, *paths = options.operands or [""]
    if action == "add":
        call.affect("worktree", paths[:1])
    elif action == "remove" and options.has("-f --force") and paths:
        call.add(Effect("discard", call.path(paths[0]), detail="worktree"))


def _reflog(call: Call, options: Options) -> None:
    if options.operands[:1] in (["expire"], ["delete"], ["drop"]) and not options.has("-n"):
        _drop_history(call, options)


def _collect_garbage(call: Call, options: Options) -> None:
    if options.value("--prune") in ("now", "all"):
        _drop_history(call, options)


def _drop_history(call: Call, options: Options) -> None:
    if not options.has("-n --analyze"):
        call.risk("git.drop-history", "it removes the records from which lost commits are recovered", call.scope.cwd)


def _config(call: Call, options: Options) -> None:
    words = options.operands
    removes = options.has("--unset --unset-all") or words[:1] == ["unset"]
    words = words[1:] if words[:1] in (["set"], ["unset"]) else words
    if not removes and (len(words) < 2 or words[0] == "get" or options.has("--get --get-all --get-regexp")):
        return
    if "".join(words[:1]).lower() == "core.hookspath":
        call.risk("git.skip-hooks", "it redirects the repo's git hooks", call.scope.cwd)
    elif options.has("--global --system"):
        call.write(f"{call.scope.text('HOME')}/.gitconfig" if options.has("--global") else "/etc/gitconfig")


def _show(call: Call, options: Options) -> None:
    if not options.has("--stat --name-only --name-status --numstat --shortstat --quiet -e -t"):
        call.read(*(operand.rpartition(":")[2] for operand in options.operands if not operand.startswith(":")))


def _log(call: Call, options: Options) -> None:
    if options.has("-p --patch -u"):
        _show(call, options)


def _grep(call: Call, options: Options) -> None:
    if not options.has("-l -L -c -q --name-only"):
        if not options.has("-e -f"):
            del options.operands[:1]
        options.given = []
        _show(call, options)


def _apply(call: Call, options: Options) -> None:
    from .files import diff_paths

    if not options.has("--cached --check --stat --numstat --summary"):
        call.write(*diff_paths("".join(map(call.content, options.operands or ["-"])), options.value("-p") or "1"))


def _clone(call: Call, options: Options) -> None:
    named_after_source = [os.path.basename(url.rstrip("/")).removesuffix(".git") for url in options.operands[:1]]
    call.affect("write", options.operands[1:2] or [f"./{name}" for name in named_after_source])


def _update_ref(call: Call, options: Options) -> None:
    if options.has("-d") and "refs/stash" in options.operands:
        _work(call, "discard", "stashes")


def _rebase(call: Call, options: Options) -> None:
    for command in options.values("-x --exec"):
        call.run_script(command)


def _submodule(call: Call, options: Options) -> None:
    if options.operands[:1] == ["foreach"]:
        command = call.options(in_order=True, args=call.args[call.args.index("foreach") + 1 :]).operands
        call.run_script(" ".join(command), call.child(UNKNOWN))


def _rev_parse(call: Call, options: Options) -> None:
    if options.has("--show-toplevel") and UNKNOWN not in call.scope.cwd:
        call.output = (top_level(call.scope.cwd) or UNKNOWN) + "\n"


_SUBCOMMANDS = {  # the handler, and the options that take a value
    "reset": (_reset, ""),
    "read-tree": (_reset, ""),
    "checkout": (_checkout, "-b -B --orphan --pathspec-from-file"),
    "switch": (_switch, "-c -C --create"),
    "restore": (_restore, "-s --source"),
    "checkout-index": (_checkout_index, ""),
    "clean": (_clean, "-e --exclude"),
    "rm": (_remove, ""),
    "mv": (_move, ""),
    "stash": (_stash, "-m --message"),
    "add": (_add, ""),
    "commit": (_commit, f"{_MESSAGE} -C -c -t --author --date --fixup --squash --trailer -S? -u?"),
    "push": (_push, "-o --push-option --repo"),
    "branch": (_branch, ""),
    "worktree": (_worktree, "-b -B --reason"),
    "reflog": (_reflog, ""),
    "gc": (_collect_garbage, ""),
    **dict.fromkeys(["prune", "filter-repo", "filter-branch"], (_drop_history, "")),
    "config": (_config, "-f --file --type"),
    **dict.fromkeys(["show", "diff", "blame", "cat-file"], (_show, "-S -G -L")),
    "log": (_log, "-S -G -n --grep --author"),
    "grep": (_grep, "-e -f -A -B -C -m"),
    "apply": (_apply, "-p"),
    "clone": (_clone, "-b --branch --depth -o --origin -c --config --filter --reference -j"),
    "update-ref": (_update_ref, "-m"),
    "rebase": (_rebase, "-x --exec"),
    "submodule": (_submodule, ""),
    "rev-parse": (_rev_parse, ""),
}
