"""Which files make up the hooks: the engine, its config and state, and the hosts' settings that start it."""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..support.globs import escape
from ..support.paths import real, relative_to, within
from .audit import log_paths
from .layers import FILE_NAME, LOCAL_FILE_NAME, user_config_path
from .layout import DEFAULT_FOLDER, FILES_BESIDE_ENGINE, HOOKS_FOLDER, MANIFEST, user_copy_folder
from .state.location import STATE_FOLDER, user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .project import Project


def hook_file_patterns(project: Project) -> list[str]:
    in_any_checkout = [escape(path.removeprefix(project.checkout_of(path) or "")) for path in _files_in_use(project)]
    rotated_logs = [f"{pattern}.[0-9]" for pattern in in_any_checkout if pattern.endswith(".log")]
    configs = [f"/{FILE_NAME}", f"/{LOCAL_FILE_NAME}"]
    return [*configs, STATE_FOLDER, DEFAULT_FOLDER, *in_any_checkout, *rotated_logs, *host_settings()]


def host_settings() -> list[str]:
    return [path for host in HOSTS.values() for path in host.relocated([host.settings_file, *host.other_settings])]


def hook_entries() -> set[str]:
    """The names in a project's root under which its hook files lie."""
    of_hosts = {path.partition("/")[0] for path in host_settings() if not path.startswith(("~", "/"))}
    return {FILE_NAME, LOCAL_FILE_NAME, STATE_FOLDER, DEFAULT_FOLDER, *of_hosts}


def inner_project_of(path: str, checkout: str, project: Project) -> str:
    """The subfolder whose own hook settings, engine or state the path is, unless our hooks use that too."""
    names, entries = relative_to(path, checkout).split("/"), hook_entries()
    depth = next((depth for depth, name in enumerate(names) if name in entries), 0)
    if not depth:
        return ""
    entry = "/".join([checkout, *names[: depth + 1]])
    settings = [real(f"{checkout}/{name}") for name in (*entries, *host_settings()) if name[0] not in "~/"]
    is_in_use = any(within(file, entry) for file in (*_files_in_use(project), *settings))
    return "" if is_in_use else os.path.dirname(entry)


def _files_in_use(project: Project) -> list[str]:
    files = [f"{HOOKS_FOLDER}/{name}" for name in (*FILES_BESIDE_ENGINE, MANIFEST, "agent_hooks")]
    for layer in project.config.layers:
        files += map(real, filter(None, [layer.path, *layer.files_under("plugins")]))
    folder = project.start_folder
    while folder != project.root and within(folder, project.root):  # a config there would make it the root
        files.append(f"{folder}/{FILE_NAME}")
        folder = os.path.dirname(folder)
    of_the_user = [user_folder(), user_copy_folder(), os.path.dirname(user_config_path())]
    return [*files, *of_the_user, *map(real, of_the_user), *log_paths(project)]
