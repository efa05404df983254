"""Writes adapters/ from the host layer. Run it after changing a host's registrations or the launcher."""

import sys
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPO / "hooks"))

from agent_hooks.cli.settings import Settings
from agent_hooks.hosts import HOSTS


def adapters() -> dict[Path, bytes]:
    files = {}
    for host in HOSTS.values():
        settings = Settings(host, None)
        settings.add_ours("hooks")
        files[REPO / "adapters" / host.name / Path(host.settings_file).name] = settings.rendered() or b""
    return files


if __name__ == "__main__":
    for path, content in adapters().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
