"""Programs that run the command that follows them: one row each."""

from __future__ import annotations

from ...effects import UNKNOWN
from . import subcommands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


class Wrapper:
    def __init__(
        self,
        valued: str = "",  # options with a value, besides those named below
        skip: int = 0,  # operands of its own before the command
        folder: str = "",  # options that name the folder to run in
        script: str = "",  # options whose value is shell text; "always" if the operands are
        inert: str = "",  # options with which nothing is run
    ) -> None:
        self.valued = f"{valued} {folder} {script}"
        self.skip, self.folder, self.script, self.inert = skip, folder, script, inert


_UV = "--with --with-requirements --python -p --project --package --extra --group --env-file --from --index"
_ROWS = {
    "sudo, doas": Wrapper("-u -g -h -p -C -r -t -T --user --group", folder="-D --chdir", inert="-l -v"),
    "env": Wrapper("-u --unset -P", folder="-C --chdir", script="-S --split-string"),
    "command": Wrapper(inert="-v -V"),
    "builtin, noglob, nohup, setsid, chronic, unbuffer, caffeinate": Wrapper(),
    "busybox, cross-env, pkexec, unshare, lvm": Wrapper(),
    "exec": Wrapper("-a"),
    "time": Wrapper("-f -o --format --output"),
    "timeout, gtimeout": Wrapper("-s -k --signal --kill-after", skip=1),
    "nice, ionice": Wrapper("-n -c --adjustment"),
    "stdbuf": Wrapper("-i -o -e"),
    "strace, ltrace": Wrapper("-e -o -p -s"),
    "taskset, chrt, direnv exec, aws-vault exec": Wrapper(skip=1),
    "flock": Wrapper("-w -E --timeout", skip=1, script="-c --command"),
    "su, runuser, script": Wrapper("-s -u --shell", skip=1, script="-c --command"),
    "watch": Wrapper("-n --interval", script="always"),
    "tmux new, tmux new-session, tmux new-window": Wrapper("-s -n -t -x -y -e", folder="-c", script="always"),
    "xvfb-run": Wrapper("-s -n -e"),
    "sshpass": Wrapper("-p -f"),
    "rtk, rtk proxy, rtk err, rtk test, rtk summary, proxychains, proxychains4, torsocks": Wrapper(),
    "npx, bunx, pnpx, bun x, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx": Wrapper(
        "-p --package --filter -w --workspace", folder="-C --dir", script="-c --call"
    ),
    "uv run, uvx, pipx run": Wrapper(f"{_UV} --spec", folder="--directory"),
    "poetry run, pipenv run, pdm run, hatch run, rye run, pixi run, bundle exec": Wrapper(folder="-C --directory"),
    "conda run, mamba run, micromamba run": Wrapper("-n -p --name --prefix", folder="--cwd"),
    "dotenv, dotenv run, dotenvx run, doppler run, op run, infisical run": Wrapper("-e -f -c -p --env-file --config"),
    "mise exec, mise x, asdf exec, pyenv exec, rbenv exec, nix-shell": Wrapper(script="-c --run --command"),
}
_WRAPPERS = {name: wrapper for names, wrapper in _ROWS.items() for name in names.split(", ")}
_WITH_SUBCOMMANDS = {name.split()[0] for name in _WRAPPERS if " " in name}
_GLOBAL_OPTIONS = "-C -f -e --dir --directory --project --filter --prefix --cwd"


def unwrap(call: Call) -> None:
    """Also the way in for every program that no other table names."""
    name, args = call.name, call.args
    if name in _WITH_SUBCOMMANDS:
        operands = call.options(_GLOBAL_OPTIONS, in_order=True).operands
        if operands and f"{name} {operands[0]}" in _WRAPPERS:
            name, args = f"{name} {operands[0]}", args[: len(args) - len(operands)] + operands[1:]
    if wrapper := _WRAPPERS.get(name) or (Wrapper() if name in call.walker.wrappers else None):
        _run_wrapped(call, wrapper, args)
    elif "/" in call.argv[0] and (text := call.content(call.argv[0])) != UNKNOWN and _is_shell_script(text):
        call.run(["sh", "-c", text, *call.argv])
    else:
        subcommands.match(call)


def _is_shell_script(text: str) -> bool:
    first_line = text.partition("\n")[0]
    return not first_line.startswith("#!") or "sh" in first_line


def _run_wrapped(call: Call, wrapper: Wrapper, args: list[str]) -> None:
    options = call.options(wrapper.valued, in_order=True, args=args)
    operands = options.operands[1:] if options.operands[:1] == ["-"] else options.operands  # `su - root`
    later = call.options(wrapper.valued, in_order=True, args=operands[wrapper.skip :])
    options.given += later.given
    command = later.operands
    if options.has(wrapper.inert):
        return
    in_this_shell = call.name in ("command", "builtin")
    scope = call.scope if in_this_shell else call.child(options.value(wrapper.folder))
    if call.name == "mise" and "--" in command:
        command = command[command.index("--") + 1 :]
    while command and ("=" in command[0] or command[0] == UNKNOWN) and "/" not in command[0].partition("=")[0]:
        name, _, value = command.pop(0).partition("=")
        scope.variables[name] = [value]
    if wrapper.script == "always" or options.has(wrapper.script):
        call.run_script(" ".join([options.value(wrapper.script), *command]), scope)
    elif command:
        program = "cat" if (call.name, command[0]) == ("rtk", "read") else command[0]
        call.run([program.rpartition("@")[0] or program if "/" not in program else program, *command[1:]], scope)
    elif options.has("-s -i") or call.name == "su":
        call.run_script(call.stdin, scope, stdin="")
