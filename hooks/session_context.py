#!/usr/bin/env python3
"""SessionStart: tells the agent the project's layout, checks, protected paths, branch and notes.

echo '{"source": "startup"}' | python3 session_context.py
"""

from common import run

if __name__ == "__main__":
    run("session_context")
