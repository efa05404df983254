"""What programs do, whichever shell starts them. A module is loaded only when a command uses one of its programs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..call import Call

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
    "files.remove": "rm srm unlink rmdir shred trash trash-put rimraf",
    "files.make_folder": "mkdir",
    "files.touch": "touch",
    "files.truncate": "truncate",
    "files.tee": "tee sponge",
    "files.ditto": "ditto",
    "files.copy": "cp mv install ln",
    "files.sync": "rsync scp",
    "files.change_mode": "chmod chown chgrp chflags",
    "files.dd": "dd",
    "files.patch": "patch",
    "files.agent_patch": "apply_patch applypatch",
    "archives.tar": "tar bsdtar",
    "archives.zip_files": "zip unzip",
    "archives.seven_zip": "7z 7za 7zz",
    "archives.compress": "gzip gunzip bzip2 bunzip2 xz unxz zstd",
    "disks.wipe": "mkfs mke2fs mkswap wipefs blkdiscard sgdisk sfdisk fdisk parted diskutil cryptsetup",
    "disks.remove_volume": "lvremove vgremove pvremove zpool zfs",
    "find.find": "find",
    "find.fd": "fd fdfind",
    "shells.shell": "sh bash zsh dash ksh ash fish",
    "shells.xargs": "xargs",
    "shells.parallel": "parallel",
    "remote.ssh": "ssh",
    "remote.containers": "docker podman nerdctl docker-compose podman-compose",
    "remote.kubectl": "kubectl oc",
    "remote.heroku": "heroku",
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
    "http.mail": "mail mailx sendmail mutt",
    "databases.sql_client": "psql pgcli mysql mariadb mycli",
    "databases.other_client": "sqlite litecli duckdb sqlcmd clickhouse-client clickhouse cqlsh snowsql usql sqlplus",
    "databases.redis": "redis-cli valkey-cli",
    "databases.mongo": "mongo mongosh",
    "self_protection.command_line": "agent-hooks agent_hooks",
    "self_protection.prompt_router": "prompt_router.py launch.sh",
}
_BY_PROGRAM = {program: handler for handler, programs in _HANDLERS.items() for program in programs.split()}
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
    """Programs that one row describes are in the tables of readers.py, wrappers.py and subcommands.py."""
    if program in wrappers:
        return _load("wrappers.own_wrapper")
    unversioned = "mkfs" if program.startswith(("mkfs.", "newfs")) else program.rstrip("0123456789.")
    if handler := _BY_PROGRAM.get(program) or _BY_PROGRAM.get(unversioned):
        return _load(handler)
    from .readers import READERS, read_files

    return read_files if program in READERS else _load("wrappers.unwrap")


def _load(handler: str) -> Callable[[Call], None]:
    module, function = handler.split(".")
    loaded: Callable[[Call], None] = getattr(__import__(module, globals(), level=1), function)
    return loaded
