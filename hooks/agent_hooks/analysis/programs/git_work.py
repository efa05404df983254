"""The subcommands of git that save uncommitted work, or throw it away."""

from __future__ import annotations

import os

from ...model import git_effects as effects
from ...support.globs import has_wildcard
from ..targets import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options


def _reset(call: Call, options: Options) -> None:
    if options.has("--hard") or (options.has("--reset") and options.has("-u")):
        call.add(effects.DiscardChanges(call.scope.cwd))
    elif not options.has("--soft -p --patch"):
        call.add(effects.Unstage(call.scope.cwd, [operand for operand in options.operands if operand != "HEAD"]))


def _checkout(call: Call, options: Options) -> None:
    operands, first_path = options.operands, options.separator
    if options.has("-p --patch"):
        return
    if first_path is None:
        starts_with_path = operands and (os.path.lexists(call.path(operands[0])) or has_wildcard(operands[0]))
        first_path = 0 if starts_with_path and not options.has("-b -B") else 1
    if operands[first_path:] or options.has("--pathspec-from-file"):
        _restore_paths(call, operands[first_path:], revision="".join(operands[:first_path]))
    else:
        _switch(call, options)


def _switch(call: Call, options: Options) -> None:
    if options.has("-f --force --discard-changes"):
        call.add(effects.DiscardChanges(call.scope.cwd))


def _restore(call: Call, options: Options) -> None:
    restores_index = options.has("-S --staged")
    if restores_index:
        call.add(effects.Unstage(call.scope.cwd, options.operands))
    if options.has("-W --worktree") or not (restores_index or options.has("-p --patch")):
        _restore_paths(call, options.operands, options.value("-s --source") or ("HEAD" if restores_index else ""))


def _restore_paths(call: Call, paths: list[str], revision: str) -> None:
    call.add(effects.DiscardChanges(call.scope.cwd, paths, includes_staged=bool(revision)))
    if revision not in ("", "HEAD", "@"):
        call.write(*paths)


def _checkout_index(call: Call, options: Options) -> None:
    if options.has("-f --force") and not options.has("--prefix"):
        call.add(effects.DiscardChanges(call.scope.cwd, options.operands, includes_staged=False))


def _clean(call: Call, options: Options) -> None:
    if options.has("-n -i --interactive"):
        return
    clean = effects.Clean(
        call.scope.cwd,
        options.operands,
        spared=options.values("-e --exclude"),
        takes_folders=options.has("-d") or bool(options.operands),
        takes_ignored=options.has("-x -X"),
        only_ignored=options.has("-X"),
    )
    call.add(clean)


def _remove(call: Call, options: Options) -> None:
    if not options.has("-n"):
        call.add(effects.Unstage(call.scope.cwd, options.operands))
    if not options.has("--cached -n"):
        call.move(*options.operands, recursive=options.has("-r"))
        if options.has("-f --force"):  # without it, git refuses to lose changes
            call.add(effects.DiscardChanges(call.scope.cwd, options.operands))


def _stash(call: Call, options: Options) -> None:
    names_action = bool(options.operands) and options.separator != 0
    action, *pathspecs = options.operands if names_action else ["push", *options.operands]
    leaves_some = options.has("-k --keep-index -p --patch -S --staged --pathspec-from-file")
    if action in ("drop", "clear"):
        call.add(effects.DropStashes(call.scope.cwd))
    elif action in ("pop", "apply", "branch"):
        call.save(effects.Unstash(call.scope.cwd))
    elif action in ("push", "save") and not leaves_some:
        with_untracked = options.has("-u --include-untracked -a --all")
        call.save(effects.Stash(call.scope.cwd, pathspecs if action == "push" else [], with_untracked))


def _add(call: Call, options: Options) -> None:
    if options.has("-n -N -p -i --intent-to-add --patch"):
        return
    if options.has("-f --force"):
        call.read(*options.operands)  # how an ignored secret gets into the history
    if options.operands or options.has("-A --all -u --update"):
        call.save(effects.Stage(call.scope.cwd, options.operands, includes_untracked=not options.has("-u --update")))


def _commit(call: Call, options: Options) -> None:
    call.read(*options.values("-F --file"))
    if options.operands or options.has("-a --all"):
        call.save(effects.Stage(call.scope.cwd, options.operands))
    call.save(effects.Commit(call.scope.cwd))


def _branch(call: Call, options: Options) -> None:
    if options.has("-D") or (options.has("-d --delete") and options.has("-f --force")):
        call.add(effects.DeleteBranches(call.scope.cwd, options.operands))


def _worktree(call: Call, options: Options) -> None:
    if len(options.operands) < 2:
        return
    action, path = options.operands[0], normalised(call.path(options.operands[1]))
    if action == "add":
        call.add(effects.AddWorktree(path))
        call.disk.make_folder(path)
    elif action == "remove" and options.has("-f --force"):
        call.add(effects.RemoveWorktree(path))


def _update_ref(call: Call, options: Options) -> None:
    if options.has("-d") and "refs/stash" in options.operands:
        call.add(effects.DropStashes(call.scope.cwd))


SUBCOMMANDS = {
    "reset": _reset,
    "read-tree": _reset,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "checkout-index": _checkout_index,
    "clean": _clean,
    "rm": _remove,
    "stash": _stash,
    "add": _add,
    "commit": _commit,
    "branch": _branch,
    "worktree": _worktree,
    "update-ref": _update_ref,
}
