"""Writes adapters/ and the plugins' manifests from the host layer.

Run it after changing a host's registrations, the command lines or the version.
"""

import json
import sys
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPO / "hooks"))

from agent_hooks.hosts.setup import SETUPS, Setup
from agent_hooks.hosts.setup.setup import PLUGIN_NAME
from agent_hooks.install.settings import Settings
from agent_hooks.project.layout import OWN_COPY, PLUGIN, VERSION

DESCRIPTION = "Lifecycle hooks for coding agents: context, guards, checks, a stop gate and an audit trail"
AUTHOR = {"name": "The agent-hooks contributors"}


def adapters() -> dict[Path, bytes]:
    files = {}
    for name, setup in SETUPS.items():
        files[REPO / "adapters" / name / Path(setup.host.settings_file).name] = _settings(setup, OWN_COPY)
    return files


def plugin_files() -> dict[Path, bytes]:
    """Each manifest names its own hooks file: every host would load a hooks/hooks.json, and every copy hold one."""
    listed = {"name": PLUGIN_NAME, "source": "./", "description": DESCRIPTION}
    marketplace = {"name": PLUGIN_NAME, "description": DESCRIPTION, "owner": AUTHOR, "plugins": [listed]}
    files = {REPO / ".claude-plugin/marketplace.json": _as_json(marketplace)}  # Codex reads it too
    for setup in SETUPS.values():
        if setup.plugin_manifest:
            manifest = {"name": PLUGIN_NAME, "version": VERSION, "description": DESCRIPTION, "author": AUTHOR}
            manifest.update(license="MIT", hooks=f"./{setup.plugin_hooks_file}")
            files[REPO / setup.plugin_manifest] = _as_json(manifest)
            files[REPO / setup.plugin_hooks_file] = _settings(setup, PLUGIN)
    return files


def _settings(setup: Setup, install: str) -> bytes:
    settings = Settings(setup, REPO, None, install=install)
    settings.add_ours("hooks")
    return settings.rendered() or b""


def _as_json(value: object) -> bytes:
    return (json.dumps(value, indent=2) + "\n").encode()


if __name__ == "__main__":
    for path, content in {**adapters(), **plugin_files()}.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
