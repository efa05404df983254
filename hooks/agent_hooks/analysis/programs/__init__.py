"""What programs do, whichever shell starts them. A module is loaded only when a command uses one of its programs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..call import Call
    from ..scripts.steps import Request, Step

    ScriptRunner = Callable[[Request], Iterable[Step]]

# "module.function": the programs whose effects that function adds to a Call.
_HANDLERS = {
    "printers.silent": "true false : sleep",
    "printers.test": "test [",
    "printers.echo": "echo",
    "printers.printf": "printf",
    "printers.pwd": "pwd",
    "printers.path_text": "dirname basename realpath readlink",
    "printers.mktemp": "mktemp",
    "printers.sequence": "seq",
    "printers.list_files": "ls",
    "printers.harmless": "stat wc du df file which type whereis date tr",
    "files.remove": "rm srm unlink rmdir shred rimraf",
    "trash.trash": "trash trash-put trash-empty trash-rm",
    "trash.gio": "gio",
    "files.make_folder": "mkdir",
    "files.touch": "touch",
    "files.truncate": "truncate",
    "files.tee": "tee sponge",
    "files.ditto": "ditto",
    "files.copy": "cp mv install ln",
    "files.change_mode": "chmod chown chgrp chflags",
    "files.dd": "dd",
    "patching.patch": "patch",
    "patching.apply_patch": "apply_patch applypatch",
    "transfers.transfer": "scp rsync",
    "archives.tar": "tar bsdtar",
    "archives.zip_files": "zip unzip",
    "archives.seven_zip": "7z 7za 7zz",
    "archives.compress": "gzip gunzip bzip2 bunzip2 xz unxz zstd",
    "disks.wipe": "mkfs mke2fs mkswap wipefs blkdiscard sgdisk sfdisk fdisk parted diskutil cryptsetup "
    "nvme hdparm mdadm badblocks pvcreate",
    "disks.remove_volume": "lvremove vgremove pvremove zpool zfs",
    "find.find": "find",
    "find.fd": "fd fdfind",
    "shells.shell": "sh bash zsh dash ksh ash fish",
    "shells.xargs": "xargs",
    "shells.concurrently": "concurrently conc",
    "shells.parallel": "parallel",
    "remote.ssh": "ssh autossh",
    "containers.containers": "docker podman nerdctl docker-compose podman-compose",
    "remote.kubectl": "kubectl oc",
    "subcommands.match": "sail",  # Laravel's wrapper around docker compose
    "processes.kill": "kill",
    "processes.pkill": "pkill",
    "processes.killall": "killall",
    "processes.taskkill": "taskkill",
    "processes.wmic": "wmic",
    "processes.pgrep": "pgrep pidof",
    "processes.ps": "ps",
    "processes.supervisor": "tmux pm2",
    "system_packages.pip": "pip",
    "interpreters.python": "python pypy py",
    "interpreters.script": "node nodejs tsx ts-node deno bun perl ruby php",
    "windows_shells.powershell": "pwsh powershell",
    "windows_shells.cmd": "cmd",
    "windows_shells.wsl": "wsl",
    "windows_shells.robocopy": "robocopy",
    "windows_shells.xcopy": "xcopy",
    "windows_shells.findstr": "findstr",
    "windows_shells.format_disk": "format diskpart",
    "windows_shells.registry": "reg",
    "git.git": "git",
    "forges.forge": "gh glab",
    "http.curl": "curl",
    "http.wget": "wget",
    "http.httpie": "http https xh xhs",
    "http.socket": "nc ncat netcat",
    "http.mail": "mail mailx sendmail mutt neomutt msmtp",
    "databases.sql_client": "psql pgcli mysql mariadb mycli",
    "databases.other_client": "sqlite litecli duckdb sqlcmd clickhouse-client clickhouse cqlsh snowsql usql sqlplus",
    "databases.redis": "redis-cli valkey-cli",
    "databases.mongo": "mongo mongosh",
    "self_protection.command_line": "agent-hooks agent_hooks",
    "self_protection.prompt_router": "prompt_router.py launch.sh launch.ps1",
}
_BY_PROGRAM = {program: handler for handler, programs in _HANDLERS.items() for program in programs.split()}
# Likewise for ../scripts/, whose functions say which of the project's scripts a program runs.
_SCRIPT_RUNNERS = {
    "packages.package_manager": "npm pnpm yarn bun",
    "packages.run_all": "npm-run-all npm-run-all2 run-s run-p",
    "packages.node": "node",
    "workspaces.turbo": "turbo",
    "workspaces.lerna": "lerna",
    "tasks.composer": "composer composer.phar",
    "tasks.deno": "deno",
    "make.make": "make",
    "just.just": "just",
}
_RUNNER_BY_PROGRAM = {program: runner for runner, programs in _SCRIPT_RUNNERS.items() for program in programs.split()}
_GNU_TOOLS = {
    *("rm", "rmdir", "unlink", "shred", "cp", "mv", "ln", "install", "mkdir", "touch", "truncate", "tee", "dd", "tar"),
    *("chmod", "chown", "chgrp", "find", "xargs", "sed", "grep", "egrep", "cat", "tac", "head", "tail", "cut", "sort"),
    *("base64", "od", "nl", "patch", "echo", "printf", "mktemp", "realpath", "readlink", "dirname", "basename", "ls"),
    *("env", "timeout", "nice", "nohup", "stdbuf", "time", "make"),
}


def usual_name(program: str) -> str:
    """On macOS, GNU's tools are installed with a `g` before their names."""
    return program[1:] if program.startswith("g") and program[1:] in _GNU_TOOLS else program


def look_up(program: str, wrappers: Sequence[str] = ()) -> Callable[[Call], None]:
    """Programs that one row describes are in readers.py, wrappers.py, or a family that subcommands.py names."""
    if program in wrappers:
        return _load("wrappers.own_wrapper")
    unversioned = "mkfs" if program.startswith(("mkfs.", "newfs")) else program.rstrip("0123456789.")
    if handler := _BY_PROGRAM.get(program) or _BY_PROGRAM.get(unversioned):
        return _load(handler)
    from .readers import READERS, read_files

    return read_files if program in READERS else _load("wrappers.unwrap")


def script_runner(program: str, args: Sequence[str]) -> ScriptRunner | None:
    if program not in _RUNNER_BY_PROGRAM or (program == "node" and "--run" not in args):
        return None
    module, function = _RUNNER_BY_PROGRAM[program].split(".")
    runner: ScriptRunner = getattr(__import__(f"scripts.{module}", globals(), level=2, fromlist=[function]), function)
    return runner


def _load(handler: str) -> Callable[[Call], None]:
    module, function = handler.split(".")
    loaded: Callable[[Call], None] = getattr(__import__(module, globals(), level=1), function)
    return loaded
