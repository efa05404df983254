"""Every bound on size and time. Each is far above real use."""

from .errors import LimitError

PAYLOAD_BYTES = 64_000_000
COMMAND_CHARACTERS = 4_000_000
NESTING = 60
NAMES = 1000  # variables and functions, which every subshell and branch copies
COUNTED_ROUNDS = 100  # a loop over more numbers than this is judged once, for any number
BUDGETS = {"words": 100_000, "commands": 50_000, "expanded characters": 32_000_000, "files searched": 500_000}

# Seconds. Each script gives up well before the time-out that it is registered with.
GUARD_SECONDS = 10
GIT_SECONDS = 8
EDIT_CHECKS_SECONDS = 100
STOP_CHECKS_SECONDS = 540
CHECK_SECONDS = 300
QUICK_CHECK_SECONDS = 10
APPROVAL_SECONDS = 600


class Budget:
    """What judging one call may still spend."""

    def __init__(self) -> None:
        self.left = dict(BUDGETS)
        self.depth = 0

    def spend(self, what: str, amount: int = 1) -> None:
        self.left[what] -= amount
        if self.left[what] < 0:
            raise LimitError(f"the command is past the limit of {BUDGETS[what]:,} {what}")

    def __enter__(self) -> None:
        """Go one level deeper."""
        if self.depth >= NESTING:
            raise LimitError(f"the command is past the nesting limit of {NESTING} levels")
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1
