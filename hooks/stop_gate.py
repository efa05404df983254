#!/usr/bin/env python3
"""Stop: holds the agent while a check fails because of its changes, or a claim has no evidence.

echo '{"last_assistant_message": "Done."}' | python3 stop_gate.py
"""

from common import run

if __name__ == "__main__":
    run("stop_gate")
