#!/usr/bin/env python3
"""SessionEnd: writes one line that sums up the session.

echo '{"reason": "exit"}' | python3 session_audit.py
"""

from common import run

if __name__ == "__main__":
    run("session_audit")
