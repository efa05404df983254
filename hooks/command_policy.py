#!/usr/bin/env python3
"""PreToolUse, shell and MCP: works out what a call would do, and stops what would do harm.

echo '{"command": "cat .env"}' | python3 command_policy.py
"""

from common import run

if __name__ == "__main__":
    run("command_policy")
