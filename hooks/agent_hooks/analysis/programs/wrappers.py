"""Programs that run the command that follows them: one row each."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from .. import traces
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
    "nohup, setsid, chronic, unbuffer": Wrapper(),
    "caffeinate": Wrapper("-t -w"),
    "busybox, cross-env, pkexec, unshare, lvm": Wrapper(),
    "exec": Wrapper("-a"),
    "arch, xcrun, sandbox-exec": Wrapper("-arch -e -d --sdk -sdk -f -n -p -D", inert="--find"),
    "time": Wrapper("-f -o --format --output"),
    "timeout": Wrapper("-s -k --signal --kill-after", skip=1),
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
    "env-cmd": Wrapper("-f -e --file"),
    "symfony, symfony run, spring, devbox run": Wrapper(),
    "mise exec, mise x, asdf exec, pyenv exec, rbenv exec, nix-shell": Wrapper(script="-c --run --command"),
}
_WRAPPERS = {name: wrapper for names, wrapper in _ROWS.items() for name in names.split(", ")}
_WITH_SUBCOMMANDS = {name.split()[0] for name in _WRAPPERS if " " in name}
_PROGRAM_OF_PACKAGE = {
    "dotenv-cli": "dotenv",
    "@dotenvx/dotenvx": "dotenvx",
    "firebase-tools": "firebase",
    "netlify-cli": "netlify",
    "eas-cli": "eas",
    "aws-cdk": "cdk",
    "@railway/cli": "railway",
    "@shopify/cli": "shopify",
}
_LOAD_ENV_FILES = ("dotenv", "dotenvx", "env-cmd")
_GLOBAL_OPTIONS = "-C -f -e --dir --directory --project --filter --prefix --cwd"


def unwrap(call: Call) -> None:
    """Also the way in for every program that no other table names."""
    name, args = call.name, call.args
    if name == "uv" and args[:2] == ["tool", "run"]:
        name, args = "uvx", args[2:]
    if name in _WITH_SUBCOMMANDS:
        operands = call.options(_GLOBAL_OPTIONS, in_order=True).operands
        if operands and f"{name} {operands[0]}" in _WRAPPERS:
            name, args = f"{name} {operands[0]}", args[: len(args) - len(operands)] + operands[1:]
    if name in _WRAPPERS:
        _run_wrapped(call, _WRAPPERS[name], args)
    elif "/" in call.argv[0] and _is_shell_script(text := call.content(call.argv[0])):
        call.run(["sh", "-c", text, *call.argv])
    else:
        if any("approve" in text.lower() for text in (*call.args, call.stdin)):
            from .self_protection import typed_approval

            typed_approval(call)
        if "agent-hooks" in call.origin.source:
            from .self_protection import other_mention

            other_mention(call)
        subcommands.match(call)


def own_wrapper(call: Call) -> None:
    """One that the config names."""
    if call.name in _WRAPPERS or call.name in _WITH_SUBCOMMANDS:
        unwrap(call)
    else:
        _run_wrapped(call, Wrapper(), call.args)


def _is_shell_script(text: str) -> bool:
    first_line = text.partition("\n")[0]
    return bool(text.strip(f"{UNKNOWN}\n")) and (not first_line.startswith("#!") or "sh" in first_line)


def _run_wrapped(call: Call, wrapper: Wrapper, args: list[str]) -> None:
    options = call.options(wrapper.valued, in_order=True, args=args)
    operands = options.operands[1:] if options.operand(0) == "-" else options.operands  # `su - root`
    later = call.options(wrapper.valued, in_order=True, args=operands[wrapper.skip :])
    options.given += later.given
    command = later.operands
    if options.has(wrapper.inert):
        return
    scope = call.child_scope(options.value(wrapper.folder))
    if call.name in ("sudo", "doas") and options.value("-u --user") in ("", "root"):
        scope.variables["SUDO_UID"] = [UNKNOWN]  # by which `pip install` is known to run as root
    if env_files := options.values("-e -f --file --env-file" if call.name in _LOAD_ENV_FILES else "--env-file"):
        scope.variables["DOTENV_CONFIG_PATH"] = env_files[:1]  # as dotenv itself would be told
    if call.name == "mise" and "--" in command:
        command = command[command.index("--") + 1 :]
    while command and _sets_a_variable(command[0]):
        name, _, value = traces.partition(command.pop(0), "=")
        scope.variables[name] = [value]
    if wrapper.script == "always" or options.has(wrapper.script):
        call.run_bash(traces.concat([options.value(wrapper.script), *command], " "), scope)
    elif command:
        call.run([_program(call, command[0]), *command[1:]], scope)
    elif options.has("-s -i") or call.name == "su":
        call.run_bash(call.stdin, scope, stdin="")


def _sets_a_variable(word: str) -> bool:
    """Unknown text may be any number of assignments, as in `env $(cat .env) program`."""
    name, equals, _ = word.partition("=")
    return (bool(equals) and "/" not in name) or (word == UNKNOWN and not traces.is_fetched(word))


def _program(call: Call, word: str) -> str:
    if (call.name, word) == ("rtk", "read"):
        return "cat"
    package = word.rpartition("@")[0] or word  # `npx prisma@5`
    return _PROGRAM_OF_PACKAGE.get(package, word if "/" in word else package)
