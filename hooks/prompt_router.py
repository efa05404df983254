#!/usr/bin/env python3
"""UserPromptSubmit: adds context to a prompt or blocks it, and takes one-time approvals.

echo '{"prompt": "Fix the refund flow"}' | python3 prompt_router.py
"""

from common import run

if __name__ == "__main__":
    run("prompt_router")
