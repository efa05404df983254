"""How many tests really ran."""

import pytest
from test_output import real_output, result_of

from agent_hooks.checks.result import Result

REAL = {"pytest": 7, "unittest": 4, "node-tap": 3, "node-spec": 3, "mocha": 3, "jest": 3, "vitest": 3, "cargo": 4}
REAL |= {"deno": 3, "gradle": 3, "maven": 3, "minitest": 3, "phpunit": 6, "rspec": 3, "task": 3}
REAL |= dict.fromkeys(["pnpm", "turbo", "lerna", "nx", "nx-stream", "npm-workspaces"], 4)


@pytest.mark.parametrize(("runner", "count"), [*REAL.items(), ("go", None), ("cargo-build", None)])
def test_counts_in_real_output(tmp_path, runner, count):
    assert result_of(tmp_path, real_output(runner)).tests_run == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("all is well", None),
        ("==== 3 passed, 2 skipped, 4 deselected, 1 xfailed, 1 warning in 61.02s (0:01:01) ====", 3),
        ("3 passed in 0.01s\n2 passed in 0.01s", 5),
        ("3 skipped in 0.01s", 0),
        ("no tests ran in 0.01s", 0),
        ("Ran 520 tests in 1.368s\n\nOK (skipped=14, expected failures=3)", 503),
        ("Test Suites: 2 passed, 2 total\nTests:       1 skipped, 1 todo, 4 passed, 6 total", 4),
        ("=== RUN   TestA\n--- PASS: TestA (0.00s)\n=== RUN   TestB\n--- SKIP: TestB (0.00s)", 1),
        ("OK (3 tests, 5 assertions)", 3),
        ("  Tests:    1 skipped, 2 passed (2 assertions)", 2),
        ("Passed!  - Failed:     0, Passed:     5, Skipped:     1, Total:     6, Duration: 9 ms - A.dll (net8.0)", 5),
        (" 4 pass\n 1 skip\n 0 fail\nRan 5 tests across 1 file. [9.00ms]", 4),
        ("Found 3 errors in 2 files (checked 9 source files)", None),
    ],
)
def test_counts_in_passing_samples(tmp_path, text, count):
    assert result_of(tmp_path, text, exit_code=0).tests_run == count


def test_output_that_was_not_all_read_gives_no_count(tmp_path):
    assert result_of(tmp_path, "line\n" * 50_000 + "3 passed in 0.01s", exit_code=0).tests_run is None


def test_a_stored_result_loads_with_or_without_its_count():
    record = Result("passed", tests_run=3).record()
    assert Result.from_record(record).tests_run == 3
    del record["tests_run"]
    assert Result.from_record(record).tests_run is None
