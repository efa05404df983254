"""The driver fails any run in which a hook failed, so that no test passes because of a crash."""

import pytest
from sample_repo import write

from harness import configure
from steps import Say

CRASHING_PLUGIN = """
def register(registry):
    @registry.register("Stop")
    def crash(event):
        raise RuntimeError("on purpose")
"""


def test_a_run_fails_if_a_hook_raised(cli, demo):
    write(demo, {"rules.py": CRASHING_PLUGIN})
    configure(demo, plugins=["rules.py"])
    with pytest.raises(AssertionError, match="the hook failed.*on purpose"):
        cli.run(demo, "Look around", [Say("Done.")])


def test_a_run_fails_if_a_hook_could_not_start(cli, demo):
    write(demo, {".agent-hooks/stop_gate.py": "raise SystemExit(1)\n"})
    with pytest.raises(AssertionError, match="agent-hooks is off: its files are damaged"):
        cli.run(demo, "Look around", [Say("Done.")])
