"""What programs do. A family's module is loaded only when a command uses one of its programs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..call import Call

# "module.function": the programs whose effects that function adds to a Call.
_HANDLERS = {
    "builtins.change_folder": "cd pushd popd",
    "builtins.silent": "true false : exit return break continue set shopt wait sleep umask",
    "builtins.declare": "export local declare typeset readonly unset",
    "builtins.read": "read mapfile readarray",
    "builtins.shift": "shift",
    "builtins.test": "test [",
    "builtins.echo": "echo",
    "builtins.printf": "printf",
    "builtins.path_text": "pwd dirname basename realpath readlink",
    "builtins.mktemp": "mktemp",
    "builtins.sequence": "seq",
    "builtins.list_files": "ls",
    "builtins.harmless": "stat wc du df file which type whereis date tr",
    "files.remove": "rm unlink rmdir shred trash trash-put rimraf",
    "files.make_folder": "mkdir",
    "files.touch": "touch truncate tee sponge",
    "files.copy": "cp mv install ln",
    "files.sync": "rsync scp",
    "files.change_mode": "chmod chown chgrp",
    "files.dd": "dd",
    "files.patch": "patch apply_patch applypatch",
    "archives.tar": "tar bsdtar gtar",
    "archives.zip_files": "zip unzip",
    "archives.seven_zip": "7z 7za 7zz",
    "archives.compress": "gzip gunzip bzip2 bunzip2 xz unxz zstd",
    "disks.wipe": "mkfs mke2fs mkswap wipefs blkdiscard sgdisk sfdisk fdisk parted diskutil cryptsetup",
    "disks.remove_volume": "lvremove vgremove pvremove zpool zfs",
    "find.find": "find",
    "find.fd": "fd fdfind",
    "shells.shell": "sh bash zsh dash ksh ash fish",
    "shells.evaluate": "eval trap",
    "shells.source": "source .",
    "shells.xargs": "xargs",
    "shells.parallel": "parallel",
    "remote.ssh": "ssh",
    "remote.containers": "docker podman nerdctl docker-compose podman-compose",
    "remote.kubectl": "kubectl oc",
    "remote.heroku": "heroku",
    "interpreters.python": "python pypy py",
    "interpreters.script": "node nodejs tsx ts-node deno bun perl ruby php pwsh powershell",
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
    "own.command_line": "agent-hooks agent_hooks",
    "own.prompt_router": "prompt_router.py launch.sh",
}
_BY_PROGRAM = {program: handler for handler, programs in _HANDLERS.items() for program in programs.split()}


def _module(name: str) -> dict[str, object]:
    return vars(__import__(name, globals(), level=1))


def look_up(program: str, wrappers: Sequence[str] = ()) -> Callable[[Call], None]:
    """Programs that one row describes are in the tables of readers.py, wrappers.py and subcommands.py."""
    unversioned = "mkfs" if program.startswith(("mkfs.", "newfs")) else program.rstrip("0123456789.")
    handler = "wrappers.unwrap" if program in wrappers else _BY_PROGRAM.get(program) or _BY_PROGRAM.get(unversioned)
    if handler is None:
        from .readers import READERS

        handler = "readers.read_files" if program in READERS else "wrappers.unwrap"
    module, _, function = handler.partition(".")
    return _module(module)[function]  # type: ignore[return-value]
