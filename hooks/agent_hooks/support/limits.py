"""The bounds on size and time that a user can run into. docs/limits.md says what happens past each."""

# Judging one call.
PAYLOAD_BYTES = 64_000_000
COMMAND_CHARACTERS = 4_000_000
NESTING = 60
WORDS = 100_000
COMMANDS = 50_000
NAMES = 1000  # variables and functions, which every subshell and branch copies
EXPANDED_CHARACTERS = 32_000_000
FILES_SEARCHED = 500_000
FILES_IN_A_DELETED_FOLDER = 20_000
SCRIPTS_CUT_SHORT = 2  # each renews the bounds above, for the rest of the call
COUNTED_ROUNDS = 100  # a loop over more numbers than this is judged once, for any number

# Seconds. Each script gives up well before the time-out that it is registered with.
GUARD_SECONDS = 10
LOSS_SECONDS = 6  # of a guard's time, for finding out what a call would lose
GIT_SECONDS = 8
EDIT_CHECKS_SECONDS = 100
STOP_CHECKS_SECONDS = 540
QUICK_CHECK_SECONDS = 10
INSTANT_CHECK_SECONDS = 0.5
WAITING_SHARE = 0.1  # of a session, for the checks that follow edits
APPROVAL_SECONDS = 600

# Looking at a working tree.
FILES_WITHOUT_GIT = 50_000
HASHED_FILE_BYTES = 1_000_000
HASHED_BYTES = 64_000_000

# History. The config has its bounds on size and age.
KEEPING_SECONDS = 1
LARGE_FILE_BYTES = 1_000_000
IGNORED_FILES_KEPT = 20_000
INDEX_BYTES_FOR_MODES = 2_000_000

# The copy in which a baseline runs.
COPY_FILES = 100_000
COPY_BYTES = 1_000_000_000
COPY_IGNORED_FILES = 5000
COPY_IGNORED_BYTES = 50_000_000
COPY_SECONDS = 30

# A check's output.
OUTPUT_BYTES = 1_000_000  # of each stream, read in full at its start and again at its end
FAILURES = 5000

# The review for weakened checks.
REVIEWED_FILES = 500
TRIAL_SECONDS = 60

# What is stored.
STATE_DAYS = 14
STATE_BYTES = 200_000_000
RESULTS_KEPT = 5
