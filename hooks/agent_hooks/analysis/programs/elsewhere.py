"""What is harmless to do here, or is judged by its path, but matters on another machine or in a container."""

from __future__ import annotations

from ...model.effects import UNKNOWN, Delete, Overwrite, Run
from ...support.folders import BUILD_OUTPUT, REGENERABLE
from ...support.paths import within
from .tables import GLOBAL_OPTIONS, Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.effects import Effect
    from ..call import Call

_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/dev/shm", "/var/cache")
_DISPOSABLE_NAMES = REGENERABLE | BUILD_OUTPUT | {"tmp", "temp", "cache", ".cache", "*.pyc", ".DS_Store"}
_DATA_FOLDERS = ("/data", "/mnt", "/bitnami", "/var/lib/postgresql", "/var/lib/mysql", "/var/lib/mongodb")
_ENV_FILES = ("/.env", "/.env.local", "/.env.prod", "/.env.production")
_DATABASE_ENDINGS = (".db", ".sqlite", ".sqlite3")
_STOPS = "stop|restart|kill|rm|down|pause"
_CHANGES = {
    "it stops, starts or restarts a service on another machine": {
        "systemctl": "stop|start|restart|try-restart|reload-or-restart|disable|mask|kill",
        "service rc-service": "* stop|start|restart",
        "supervisorctl pm2": "stop|start|restart|reload|delete|kill|shutdown",
        "launchctl": "stop|unload|bootout|kickstart",
        "nginx": "-s=stop|-s=quit",
        "docker podman nerdctl": f"{_STOPS}, container {_STOPS}, compose {_STOPS}|up, stack deploy, service update",
        "docker-compose podman-compose": f"{_STOPS}|up",
        "qm pct virsh": "stop|shutdown|reboot|reset|destroy",
    },
    "it removes or upgrades packages on another machine": {"apt apt-get dnf yum": "remove|purge|upgrade !-s"},
}
_VALUED = {"nginx": "-s", "apt": "", "apt-get": "", "systemctl": ""}


def judge_elsewhere(call: Call, effect: Effect) -> None:
    deletes_folder = _deletes_many(effect)
    if call.scope.remote != "machine":
        if deletes_folder and effect.recursive and _holds_data(effect.target):
            call.risk("infra.destroy", "it deletes a folder in which a container keeps its data")
    elif deletes_folder and effect.recursive and not effect.target.strip("/*"):
        call.risk("delete.catastrophic", "it deletes everything on another machine")
    elif deletes_folder and not is_disposable(effect.target):
        call.risk("remote.change", "it deletes a folder's files on another machine, where nothing can undo it")
    elif effect.kind == "discard" and not is_disposable(effect.target):
        call.risk("remote.change", "it discards work in a repo on another machine, where we cannot see what is lost")
    elif _loses_settings_or_data(effect):
        call.risk("remote.change", "it deletes or replaces an env file or a database on another machine")
    elif isinstance(effect, Run):
        invocation = Invocation(call, _VALUED.get(call.name, f"{GLOBAL_OPTIONS} -f --file -p --env-file"))
        if not invocation.is_help_or_dry_run:
            invocation.risk_if_listed("remote.change", _CHANGES)


def _deletes_many(effect: Effect) -> bool:
    """A folder, all that is in one, or whatever a search finds there."""
    if not isinstance(effect, Delete):
        return False
    return effect.recursive or effect.from_bare_star or effect.target.endswith(f"/{UNKNOWN}")


def _loses_settings_or_data(effect: Effect) -> bool:
    if not isinstance(effect, (Delete, Overwrite)) or is_disposable(effect.target.rpartition("/")[0]):
        return False
    deletes_database = isinstance(effect, Delete) and effect.target.endswith(_DATABASE_ENDINGS)
    return deletes_database or effect.target.endswith(_ENV_FILES)


def is_disposable(path: str) -> bool:
    """A temp folder, a cache, or what a build makes again."""
    name = path.rstrip(f"/*{UNKNOWN}").rpartition("/")[2]
    return name in _DISPOSABLE_NAMES or "/.cache/" in path or any(within(path, folder) for folder in _TEMP_FOLDERS)


def _holds_data(path: str) -> bool:
    return any(within(path, folder) for folder in _DATA_FOLDERS) and not is_disposable(path)
