#!/usr/bin/env python3
"""PreToolUse, file tools: stops reads of secrets, and changes to protected paths or outside the project.

echo '{"tool_input": {"file_path": ".env"}}' | python3 path_guard.py
"""

from common import run

if __name__ == "__main__":
    run("path_guard")
