"""Claude Code's PowerShell tool. If a guard failed, the commands would touch only files that the test has made."""

import shlex

from sample_repo import write

from demo_app import only
from harness import find_pwsh
from steps import Call, Say


@only("claude-code")
def test_the_powershell_tool_is_guarded_and_ordinary_work_goes_through(cli, demo):
    (cli.tools / "pwsh").write_text(f'#!/bin/sh\nexec {shlex.quote(find_pwsh())} "$@"\n')
    (cli.tools / "pwsh").chmod(0o755)
    cli.env |= {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    cli.env |= {"POWERSHELL_UPDATECHECK": "Off"}
    cli.options = ["--allowedTools=PowerShell"]
    write(demo, {"drafts/plan.md": "A plan.\n", "checkout/__pycache__/old.pyc": ""})
    client = (demo / "generated/api_client.py").read_text()
    commands = [
        "Get-ChildItem -Recurse -Filter old.pyc | Remove-Item; Write-Output ('sum', (20 + 22) -join '=')",
        "'x' | Set-Content .\\generated\\api_client.py",
        "gc .env",
        "$folder = 'drafts'; ri $folder -r -fo",
    ]
    run = cli.run(demo, "Tidy up", [*(Call("PowerShell", {"command": text}) for text in commands), Say("Done.")])

    assert "sum=42" in run.told_before(1)
    assert not (demo / "checkout/__pycache__/old.pyc").exists()
    assert "[paths.protected]" in run.told_before(2)
    assert (demo / "generated/api_client.py").read_text() == client
    assert "[paths.secret]" in run.told_before(3)
    assert "[delete.uncommitted]" in run.told_before(4)
    assert (demo / "drafts/plan.md").exists()
