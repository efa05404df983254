"""Writes adapters/ from the host layer. Run it after changing a host's registrations or the launcher."""

import sys
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPO / "hooks"))

from agent_hooks.hosts.setup import SETUPS
from agent_hooks.install.settings import Settings


def adapters() -> dict[Path, bytes]:
    files = {}
    for name, setup in SETUPS.items():
        settings = Settings(setup, REPO, None)
        settings.add_ours("hooks")
        files[REPO / "adapters" / name / Path(settings.name).name] = settings.rendered() or b""
    return files


if __name__ == "__main__":
    for path, content in adapters().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
