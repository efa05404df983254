#!/usr/bin/env python3
"""PostToolUse: runs the quick checks after a change, and tells the agent what failed.

echo '{"tool_input": {"file_path": "src/app.py"}}' | python3 quality_gate.py
"""

from common import run

if __name__ == "__main__":
    run("quality_gate")
