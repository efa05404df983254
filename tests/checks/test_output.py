"""Reading the runners' output. The files in outputs/ are from real runs, with library stack frames left out."""

import shlex
from pathlib import Path

import pytest

from agent_hooks.checks import process
from agent_hooks.checks.failing_tests import details_of
from agent_hooks.checks.output import comparable_name
from agent_hooks.project.config import Check

OUTPUTS = Path(__file__).parent / "outputs"
SUITES = ["cart › adds up", "tax › adds up"]
VITEST, JEST = "cart.test.js > cart > adds up", "./cart.test.js › cart › adds up"
REAL = {
    "pytest": [
        *(f"tests/test_cart.py::Cart::test_{name}" for name in ("old", "sub", "total")),
        *(f"tests/test_p.py::test_param[a - {letter}]" for letter in "bc"),
    ],
    "unittest": [
        "test_old (test_cart.Cart.test_old)",
        "test_sub (test_cart.Cart.test_sub) (i=2)",
        "test_total (test_cart.Cart.test_total)",
    ],
    "node-tap": SUITES,
    "node-spec": SUITES,
    "mocha": SUITES,
    "jest": [f"j/cart.test.js › {name}" for name in SUITES],
    "vitest": ["v/cart.test.mjs > cart > adds up", "v/cart.test.mjs > tax > adds up"],
    "cargo": ["tests::boom", "tests::total", "src/lib.rs - total"],
    "go": ["TestTotal", "TestTax/zero_rate", "cart/bad [build failed]"],
    "deno": ["adds up", "tax ... zero rate"],
    "gradle": ["CartTest > boom", "CartTest > total"],
    "maven": ["boom(shop.CartTest)", "total(shop.CartTest)"],
    "minitest": ["CartTest#test_total", "CartTest#test_boom"],
    "phpunit": [f"Shop\\CartTest::test{name}" for name in ("Boom", "Total", 'Rate with data set "zero"')],
    "rspec": ["Cart adds up", "Cart taxes"],
    "task": ["test › Cart adds up", "test › Cart taxes"],
    "pnpm": [f"packages/a test › {VITEST}", f"packages/b test › {JEST}"],
    "turbo": [f"@shop/a:test › {VITEST}", f"@shop/b:test › {JEST}"],
    "lerna": [f"@shop/a › {VITEST}", f"@shop/b › {JEST}"],
    "nx-stream": [f"@shop/a › {VITEST}", f"@shop/b › {JEST}"],
    "nx": [JEST, VITEST],
    "npm-workspaces": [VITEST, JEST],
}


def result_of(folder, text, exit_code=1):
    (folder / "output").write_bytes(text.encode())
    return process.run(Check({"run": f"cat {shlex.quote(str(folder))}/output; exit {exit_code}"}), str(folder), 60)


def real_output(runner):
    return (OUTPUTS / f"{runner}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("runner", REAL)
def test_names_in_real_output(tmp_path, runner, newline):
    result = result_of(tmp_path, real_output(runner).replace("\n", newline))
    assert (result.status, result.named, result.failures) == ("failed", True, REAL[runner])


@pytest.mark.parametrize(
    ("runner", "new", "shown", "hidden"),
    [
        ("pytest", 2, "8390 != 2999", "1 != 2"),
        ("pytest", 3, "+ a - b", "+ a - c"),
        ("unittest", 2, "8390 != 2999", "1 != 2"),
        ("mocha", 1, "1 !== 2", "8390 !== 2999"),
        ("jest", 0, "Received:\n8390", "Received:\n1"),
        ("vitest", 1, "1 !== 2", "8390"),
        ("cargo", 1, "right: 2999", "did not panic"),
        ("go", 0, "want 2999", "boom"),
        ("rspec", 0, "got: 8390", "boom"),
        ("minitest", 0, "Actual: 8390", "boom"),
        ("phpunit", 1, "8390 is identical to 2999", "boom"),
        ("maven", 1, "but was:<8390>", "IllegalStateException"),
        ("gradle", 1, "AssertionError", "IllegalStateException"),
        ("deno", 0, "8390 != 2999", "boom"),
        ("pnpm", 1, "Received: 8390", "AssertionError"),
    ],
)
def test_the_details_shown_are_the_new_failures(tmp_path, runner, new, shown, hidden):
    older = list(REAL[runner])
    lines = details_of(result_of(tmp_path, real_output(runner)).notable_lines, [older.pop(new)], older)
    assert shown in "\n".join(lines) and hidden not in "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ERROR tests/test_a.py - ImportError: no", ["tests/test_a.py"]),
        ("FAILED docs/use.rst::use.rst", ["docs/use.rst::use.rst"]),
        ("FAIL: test_a (test_cart.Cart)", ["test_a (test_cart.Cart)"]),
        ("# nums\nok 1 fine\nnot ok 2 should be equal", ["nums › should be equal"]),
        ("not ok 1 - later # TODO\nnot ok 2 - now", ["now"]),
        ("FAIL a.test.js (5.1 s)\n  ● Console\n  ● Test suite failed to run", ["a.test.js › Test suite failed to run"]),
        ("FAIL a.js\n  ● x\nSummary of all failing tests\nFAIL a.js\n  ● x", ["a.js › x"]),
        (" FAIL  a.test.ts [ a.test.ts ]", ["a.test.ts [ a.test.ts ]"]),
        ("  1 failing\n\n  1) top level:\n     Error: no", ["top level"]),
        ("  ✘ [fail]: adds up", ["[fail]: adds up"]),
        ("(fail) cart > adds up [0.31ms]", ["cart > adds up"]),
        ("rspec ./spec/cart_spec.rb:4 # Cart adds up", ["Cart adds up"]),
        ("An error occurred while loading ./spec/a_spec.rb.", ["loading ./spec/a_spec.rb"]),
        ("Failure:\nCartTest#test_adds_up [test/cart_test.rb:4]:\nExpected: 1", ["CartTest#test_adds_up"]),
        ("   FAILED  Tests\\Unit\\CartTest > it adds up      TypeError", ["Tests\\Unit\\CartTest > it adds up"]),
        ("  Failed Shop.CartTests.Total(rate: 0) [< 1 ms]", ["Shop.CartTests.Total(rate: 0)"]),
        ("[ERROR] shop.CartTest.total -- Time elapsed: 0.01 s <<< FAILURE!", ["shop.CartTest.total"]),
        ("[@shop/a]: not ok 1 - adds up", ["@shop/a › adds up"]),
        ("note: FAILED a.py::test_a\nhandler => a.ts:1:2", []),
        ("Try:\n  1) this\n✖ 2 problems (2 errors, 0 warnings)\nERROR: it broke", []),
    ],
)
def test_names_in_samples(tmp_path, text, names):
    result = result_of(tmp_path, text)
    assert (result.failures if result.named else []) == names


@pytest.mark.parametrize(
    ("text", "exit_code", "status"),
    [
        ("", 0, "passed"),
        ("", 1, "failed"),
        ("Ran 0 tests in 0.000s\nOK", 0, "no_tests"),
        ("3 skipped in 0.01s", 0, "no_tests"),
        ("?   \tcart\t[no test files]", 0, "no_tests"),
        ("?   \tcart/a\t[no test files]\nok  \tcart\t(cached)", 0, "passed"),
        ("running 2 tests\nrunning 0 tests", 0, "passed"),
        ("# tests 0", 0, "no_tests"),
        ("  0 passing (1ms)", 0, "no_tests"),
        ("No tests found, exiting with code 1", 1, "no_tests"),
        ("No test files found, exiting with code 1", 1, "no_tests"),
        ('npm error Missing script: "test"', 1, "could_not_run"),
        ("make: *** [Makefile:2: test] Error 127", 2, "could_not_run"),
        ("/usr/bin/python3: No module named ruff", 1, "could_not_run"),
        ("ModuleNotFoundError: No module named 'django'", 1, "could_not_run"),
        ("error: Failed to spawn: `mypy`", 2, "could_not_run"),
        ("     This is not the tsc command you are looking for", 1, "could_not_run"),
        ("a test$ vitest\na test: sh: 1: vitest: not found", 1, "could_not_run"),
        ("bash: line 1: gradle: command not found", 1, "could_not_run"),
        ("check.sh: 1: notify: not found\ncart.c:3: error: no", 1, "failed"),
        ('task: Failed to run task "lint": exit status 127', 201, "could_not_run"),
        ("error: Justfile does not contain recipe `test`", 1, "could_not_run"),
        ("error: no such command: `clippy`", 101, "could_not_run"),
        ("0 examples, 0 failures", 0, "no_tests"),
        ("> Task :test NO-SOURCE", 0, "no_tests"),
        ("> Task :a:test NO-SOURCE\n> Task :b:test", 0, "passed"),
        ("[INFO] No tests to run.\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", 0, "passed"),
        (real_output("cargo-build"), 101, "failed"),
    ],
)
def test_statuses(tmp_path, text, exit_code, status):
    assert result_of(tmp_path, text, exit_code).status == status


def test_under_a_workspace_runner_each_of_many_failures_counts(tmp_path):
    failures = [f"packages/a test:  FAIL  a.test.ts > case {number}" for number in range(302)]
    assert len(result_of(tmp_path, "\n".join(["packages/a test$ vitest run", *failures])).failures) == 302


def test_a_prefix_that_one_stream_announces_counts_in_the_other(tmp_path):
    run = "echo 'cart: > jest'; echo 'cart:   ● adds up' >&2; exit 1"
    assert process.run(Check({"run": run}), str(tmp_path), 60).failures == ["cart › adds up"]


def test_the_line_that_says_what_is_missing_is_the_reason_given(tmp_path):
    result = result_of(tmp_path, "Traceback (most recent call last):\nModuleNotFoundError: No module named 'django'")
    assert result.why_not_checked() == "it could not run (ModuleNotFoundError: No module named 'django')"


def test_a_subtest_that_holds_the_time_is_the_same_in_the_next_run():
    first, second = (f"test_a (t.T.test_a) (since='2026-01-02 {time}')" for time in ("18:37:25.471626", "18:37:31.002"))
    assert comparable_name(first) == comparable_name(second)
