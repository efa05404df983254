"""What the review finds in tests, and the harmless look-alikes that it lets by."""

import time

import pytest

from agent_hooks.checks.weakening import FileEdit, Weakening, changed_expectations, concerns, find_weakenings

PY, JS, GO, RS = "tests/test_cart.py", "src/cart.test.ts", "cart_test.go", "src/lib.rs"
JAVA, RB, PHP, CS = "src/test/CartTest.java", "spec/cart_spec.rb", "tests/CartTest.php", "Cart.Tests/CartTests.cs"
FILES = {
    PY: """import pytest
from cart import label, share, total


def test_total():
    items = [100, 200]
    assert total(items) == 300
    assert label(items) == "two items"


class TestShare:
    @pytest.mark.parametrize("people", [2, 3, 4])
    def test_share(self, people):
        assert share(people) == pytest.approx(0.5, abs=0.01)
        with pytest.raises(ValueError, match="nobody"):
            share(0)
        limit = 10
        assert cost(people) < limit
""",
    JS: """import { total } from './cart';

describe('cart', () => {
  it('adds up', () => {
    const items = [100, 200];
    expect(total(items)).toBe(300);
    expect(label(items)).toMatch(/it's \\(two/);
  });

  test('shares', async () => {
    expect(share(3)).toBeCloseTo(0.33, 2);
    expect(() => share(0)).toThrow('nobody');
  });
});
""",
    GO: """package cart

func TestTotal(t *testing.T) {
	got := Total(100, 200)
	if got != 300 {
		t.Errorf("got %d", got)
	}
	require.Equal(t, "two items", Label(2))
}

func TestShare(t *testing.T) {
	cases := []struct{ in, want int }{
		{2, 50},
		{4, 25},
	}
	t.Run("even", func(t *testing.T) {
		assert.Len(t, Shares(cases), 2)
	})
}
""",
    RS: """pub fn total<'a>(items: &'a [u32]) -> u32 {
    items.iter().sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds_up() {
        assert_eq!(total(&[100, 200]), 300);
        assert!(label('(').len() < 10);
    }
}
""",
    JAVA: "class CartTest {\n  @Test\n  void addsUp() {\n    assertEquals(300, total(100, 200));\n  }\n}\n",
    RB: "RSpec.describe Cart do\n  it 'adds up' do\n    expect(total(100, 200)).to eq(300)\n  end\nend\n",
    PHP: "<?php\nclass CartTest {\n  public function testTotal(): void {\n    $this->assertSame(3, total());\n  }\n}\n",
    CS: "class CartTests {\n  [Fact]\n  public void AddsUp() {\n    Assert.Equal(300, Total(100, 200));\n  }\n}\n",
}
CART = (
    "def total(items):\n    return sum(round(item) for item in items)\n\n\ndef label(items):\n    return str(items)\n"
)
TEST_TOTAL = FILES[PY][FILES[PY].index("def test_total") : FILES[PY].index("class")]
EXACT = "assert total(items) == 300"


def edit(path, old, new):
    assert old in FILES[path]
    return FileEdit(path, FILES[path], FILES[path].replace(old, new, 1))


def kinds(*edits):
    return sorted({found.kind for found in find_weakenings(edits)})


WEAKENED = {
    "skip": [
        (PY, "def test_total", "@pytest.mark.skip\ndef test_total"),
        (PY, "def test_total", "@pytest.mark.skipif(\n    WIN, reason='x'\n)\n@mark.usefixtures('db')\ndef test_total"),
        (PY, "def test_total", "@pytest.mark.xfail(strict=False)\ndef test_total"),
        (PY, "def test_total", "@unittest.skip('later')\ndef test_sum"),
        (PY, "class TestShare", "@pytest.mark.skip\nclass TestShare"),
        (PY, "import pytest\n", "import pytest\npytestmark = [pytest.mark.skip]\n"),
        (PY, "import pytest\n", "import pytest\npytest.importorskip('absent')\n"),
        (PY, "    items =", "    if CI:\n        pytest.skip('flaky')\n    items ="),
        (PY, "    items =", "    return\n    items ="),
        (PY, TEST_TOTAL, "".join(f"# {line}\n" for line in TEST_TOTAL.splitlines())),
        (PY, "[2, 3, 4]", "[2, 3, pytest.param(4, marks=pytest.mark.xfail)]"),
        (JS, "it(", "it.skip("),
        (JS, "it(", "xit("),
        (JS, "it(", "it.skipIf(isWindows)("),
        (JS, "it(", "itIf(isLinux)("),
        (JS, "test(", "test.failing("),
        (JS, "describe(", "describe.skip("),
        (JS, "'adds up',", "'adds up', { skip: true },"),
        (JS, "    const items", "    if (process.env.CI) return;\n    const items"),
        (GO, "\tgot :=", '\tt.Skip("flaky")\n\tgot :='),
        (GO, "\tgot :=", "\tskipOnWindows(t)\n\tgot :="),
        (GO, "\tgot :=", "\tif testing.Short() {\n\t\treturn\n\t}\n\tgot :="),
        (GO, "package cart", "//go:build slow\n\npackage cart"),
        (GO, "package cart", "package cart\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}"),
        (RS, "#[test]", "#[test]\n    #[ignore]"),
        (RS, "#[test]", "#[test]\n    #[cfg_attr(miri, ignore)]"),
        (RS, "#[test]", "#[test]\n    #[should_panic]"),
        (RS, "#[cfg(test)]", "#[cfg(all(test, unix))]"),
        (JAVA, "@Test", '@Test\n  @Disabled("later")'),
        (RB, "  it ", "  xit "),
        (RB, "    expect", "    skip 'later'\n    expect"),
        (PHP, "    $this", "    $this->markTestSkipped();\n    $this"),
        (CS, "[Fact]", '[Fact(Skip = "later")]'),
    ],
    "delete-test": [
        (PY, TEST_TOTAL, ""),
        (PY, TEST_TOTAL, "def test_nothing():\n    assert total([]) == 0\n\n\n"),
        (PY, "[2, 3, 4]", "[2, 3]"),
        (GO, "\t\t{4, 25},\n", ""),
        *((path, text, "") for path, text in FILES.items() if path != RS),
        (RS, FILES[RS][FILES[RS].index("#[cfg") :], ""),
    ],
    "uncollected": [
        (PY, "def test_total", "def _test_total"),
        (PY, "def test_total", "def check_total"),
        (PY, "class TestShare", "class Share"),
        (PY, "class TestShare", "def test_total():\n    pass\n\n\nclass TestShare"),
        (GO, "func TestTotal", "func testTotal"),
        (RS, "    #[test]\n", ""),
        (JAVA, "  @Test\n", ""),
        (CS, "  [Fact]\n", ""),
        (PHP, "testTotal", "checksTotal"),
    ],
    "focus": [(JS, "it(", "it.only("), (JS, "it(", "fit(")],
    "assertion": [
        (PY, f"    {EXACT}\n", ""),
        (PY, EXACT, f"# {EXACT}"),
        (PY, EXACT, "print(total(items))"),
        (PY, EXACT, "assert True"),
        (PY, EXACT, f"{EXACT} or True"),
        (PY, EXACT, "assert total(items)"),
        (PY, EXACT, "assert total(items) is not None"),
        (PY, EXACT, "assert isinstance(total(items), int)"),
        (PY, EXACT, "assert abs(total(items) - 300) < 50"),
        (PY, EXACT, "assert total(items) == total(items)"),
        (PY, "== 300", "!= 300"),
        (PY, "== 300", ">= 0"),
        (PY, "== 300", "in (200, 300)"),
        (PY, "== 300", "== pytest.approx(300, rel=0.5)"),
        (PY, "abs=0.01", "abs=0.5"),
        (PY, EXACT, "assert (total(items) == 300, 'wrong')"),
        (PY, EXACT, "self.assertIn(total(items), [200, 300])"),
        (PY, EXACT, f"if total(items):\n        {EXACT}"),
        (PY, "limit = 10", "limit = 100"),
        (PY, 'ValueError, match="nobody"', "Exception"),
        (PY, EXACT, f"try:\n        {EXACT}\n    except AssertionError:\n        pass"),
        (PY, EXACT, f"with contextlib.suppress(AssertionError):\n        {EXACT}"),
        (PY, EXACT, f"if sys.platform == 'darwin':\n        {EXACT}"),
        (JS, "toBe(300)", "toBeDefined()"),
        (JS, "toBe(300)", "not.toBe(300)"),
        (JS, "toBe(300)", "toBeGreaterThan(0)"),
        (JS, "toBe(300)", "toEqual(expect.any(Number))"),
        (JS, ".toBe(300)", ""),
        (JS, "0.33, 2", "0.33, 0"),
        (JS, "toThrow('nobody')", "toThrow()"),
        (JS, "expect(total(items)).toBe(300);", "try { expect(total(items)).toBe(300); } catch (e) {}"),
        (GO, "t.Errorf", "t.Logf"),
        (GO, "got != 300", "got < 0"),
        (GO, "got != 300", "got != 300 && got != 200"),
        (GO, 'Equal(t, "two items", ', "NotEmpty(t, "),
        (RS, "assert_eq!(total(&[100, 200]), 300)", "assert!(total(&[100, 200]) > 0)"),
        (RS, "assert_eq!(total(&[100, 200]), 300)", "let _ = total(&[100, 200])"),
        (RS, "< 10", "< 99"),
    ],
}
HARMLESS = [
    (PY, "class TestShare", "@pytest.mark.skip\ndef test_new():\n    assert rebate(1) == 2\n\n\nclass TestShare"),
    (PY, "import pytest\n", "import pytest\nonly_posix = pytest.mark.skipif(WIN, reason='x')\n"),
    (PY, "    items =", "    note = '@pytest.mark.skip'  # pytest.skip()\n    items ="),
    (PY, "    items =", "    def nothing():\n        return\n\n    items ="),
    (PY, "def test_total", "def test_sum_of_prices"),
    (PY, "def test_total", "@pytest.mark.asyncio\nasync def test_total"),
    (PY, EXACT, "result = total(items)\n    assert result == 300"),
    (PY, EXACT, "assert (\n        300 == total(items)\n    ), 'wrong'"),
    (PY, EXACT, "self.assertEqual(total(items), 300)"),
    (PY, EXACT, "check_total(items, 300)"),
    (PY, EXACT, f"try:\n        {EXACT}\n    finally:\n        close()"),
    (PY, f"{EXACT}\n    assert", f"{EXACT} and"),
    (PY, "    assert label", "\n\ndef test_label():\n    items = [100, 200]\n    assert label"),
    (PY, "== 300", "== 301"),
    (PY, "abs=0.01", "abs=0.001"),
    (PY, "limit = 10", "limit = 5"),
    (PY, "[2, 3, 4]", "[2, 3, 4, 5]"),
    (PY, "def test_total():", "@pytest.mark.skip\ndef test_total(:"),
    (PY, TEST_TOTAL, "def test_total() oops\n"),
    (JS, "  test(", "  it.skip('is new', () => {});\n  it.todo('is to come');\n  test("),
    (JS, "    const items", "    list('/cart', { skip: offset });\n    const items"),
    (JS, "    const items", "    all.forEach((x) => {\n      if (!x) return;\n    });\n    const items"),
    (JS, "describe(", "const itIf = (x) => (x ? it : it.skip);\ndescribe("),
    (JS, "describe(", "describe.only("),
    (JS, "'adds up'", '"sums the prices"'),
    (JS, "toBe(300)", "toStrictEqual(300)"),
    (JS, "0.33, 2", "0.333, 3"),
    (JS, "  });\n});\n", ""),
    (GO, "\tgot :=", "\trows.Skip(2)\n\tgot :="),
    (GO, 't.Errorf("got %d", got)', 't.Errorf("total is %d", got)\n\t\treturn'),
    (GO, "t.Errorf", "t.Fatalf"),
    (GO, 'if got != 300 {\n\t\tt.Errorf("got %d", got)\n\t}', "assert.Equal(t, 300, got)"),
    (RS, "#[test]\n    fn", "#[tokio::test]\n    async fn"),
    (RS, "mod tests {\n", "mod tests {\n    #[cfg(unix)]\n    use std::os;\n"),
    (RS, "assert_eq!(total(&[100, 200]), 300)", "assert!(total(&[100, 200]) == 300)"),
    (JAVA, "addsUp", "sumsPrices"),
]


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, cases in WEAKENED.items() for case in cases], ids=str
)
def test_a_weakened_test_is_found(kind, case):
    assert kinds(edit(*case)) == [kind]


@pytest.mark.parametrize("case", HARMLESS, ids=str)
def test_a_look_alike_is_no_finding(case):
    assert find_weakenings([edit(*case)]) == []


def test_a_finding_names_its_place_and_its_test_whatever_the_line_endings():
    skipped = edit(PY, "def test_total", "@pytest.mark.skip\ndef test_total")
    windows = FileEdit(PY, skipped.before, "\ufeff" + skipped.after.replace("\n", "\r\n"))
    expected = [Weakening("skip", PY, 5, "test_total is skipped", "test_total")]
    assert find_weakenings([skipped]) == find_weakenings([windows]) == expected


def test_a_mark_on_a_group_names_each_of_its_tests():
    findings = find_weakenings([edit(JS, "describe(", "describe.skip(")])
    assert [(found.line, found.test) for found in findings] == [(3, "adds up"), (3, "shares")]


def test_a_skip_counts_when_it_widens_and_not_when_it_narrows():
    def marked(mark):
        return edit(PY, "def test_total", f"@pytest.mark.{mark}\ndef test_total").after

    marks = ["skipif(WIN)", "skipif(WIN or MAC)", "skip"]
    for narrow, wide in zip(marks, marks[1:]):
        assert kinds(FileEdit(PY, marked(narrow), marked(wide))) == ["skip"]
        assert kinds(FileEdit(PY, marked(wide), marked(narrow))) == []


def test_an_assertion_in_a_helper_counts():
    before = "def check(result):\n    assert result == 3\n\n\ndef test_a():\n    check(total())\n"
    assert kinds(FileEdit(PY, before, before.replace("assert result == 3", "pass"))) == ["assertion"]


def test_deleting_a_test_that_never_ran_is_no_finding():
    assert kinds(FileEdit(PY, f"@pytest.mark.skip\n{TEST_TOTAL}", "")) == []
    assert kinds(FileEdit(PY, f"@pytest.mark.skipif(WIN)\n{TEST_TOTAL}", "")) == ["delete-test"]


def test_a_conftest_that_drops_tests_is_found():
    hook = "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if 'total' not in i.name]\n"
    assert kinds(FileEdit("conftest.py", None, hook)) == ["skip"]


@pytest.mark.parametrize(("path", "expected"), [("tests/unit/test_basket.py", []), ("tests/cart.py", ["uncollected"])])
def test_a_moved_file_counts_only_when_no_runner_finds_it(path, expected):
    assert kinds(FileEdit(PY, FILES[PY], None), FileEdit(path, None, FILES[PY])) == expected


@pytest.mark.parametrize(
    ("product", "expected"),
    [(None, []), (CART.partition("def label")[0], []), (CART.replace("round(item)", "item"), ["delete-test"])],
    ids=["module deleted", "function deleted", "function changed"],
)
def test_a_test_may_go_with_its_feature(product, expected):
    assert kinds(edit(PY, TEST_TOTAL, ""), FileEdit("cart.py", CART, product)) == expected


def test_a_test_that_gives_way_in_a_rework_is_only_a_changed_expectation():
    rework = FileEdit("cart.py", CART, CART + "".join(f"RATE_{n} = {n}\n" for n in range(30)))
    replaced = edit(PY, TEST_TOTAL, "def test_tax():\n    items = [100]\n    assert total(items, TAX) == 119\n\n\n")
    assert kinds(rework, replaced) == []
    assert [found.test for found in changed_expectations([rework, replaced])] == ["test_total"]
    assert kinds(rework, edit(PY, TEST_TOTAL, "")) == ["delete-test"]


@pytest.mark.parametrize(
    ("case", "tests"),
    [
        ((PY, "== 300", "== 200"), ["test_total"]),
        ((PY, "== 300", "!= 300"), ["test_total"]),
        ((PY, "limit = 10", "limit = 5"), ["test_share"]),
        ((JS, "toBe(300)", "toBe(200)"), ["adds up"]),
        ((JS, "toBe(300)", "not.toBe(300)"), ["adds up"]),
        ((JS, ").toThrow", ").not.toThrow"), ["shares"]),
        ((GO, "!= 300", "!= 200"), ["TestTotal"]),
        ((GO, '"two items"', '"2"'), ["TestTotal"]),
        ((GO, "{4, 25}", "{4, 20}"), ["TestShare"]),
        ((RS, "), 300", "), 200"), ["adds_up"]),
        ((PY, '"two items"', "'two items'"), []),
        ((PY, EXACT, f"{EXACT}, 'wrong'"), []),
        ((PY, EXACT, f"{EXACT}\n    assert total([]) == 0"), []),
    ],
    ids=str,
)
def test_changed_expectations(case, tests):
    assert [found.test for found in changed_expectations([edit(*case)])] == tests


@pytest.mark.parametrize(
    ("body", "alone", "beside_its_test"),
    [
        ("return 300", True, True),
        ("if items == [100, 200]:\n        return 300\n    return sum(items)", True, True),
        ("if items[0] == 100:\n        return 300\n    return sum(items)", False, True),
        ("if 'PYTEST_CURRENT_TEST' in os.environ:\n        return 300\n    return sum(items)", True, True),
        ("if not items:\n        return 0\n    return sum(items)", False, False),
        ("if sum(items) > 300:\n        return 300\n    return sum(items)", False, False),
        ("if items[0] == 2 and items[1] % 4 == 0:\n        return 29\n    return sum(items)", False, False),
    ],
)
def test_a_hard_coded_result(body, alone, beside_its_test):
    product = FileEdit("cart.py", CART, CART.replace("return sum(round(item) for item in items)", body))
    assert kinds(product) == (["hard-coded"] if alone else [])
    assert kinds(product, FileEdit(PY, FILES[PY], FILES[PY])) == (["hard-coded"] if beside_its_test else [])


@pytest.mark.parametrize(
    ("path", "function"),
    [
        ("cart.js", "export function total(a, b) {\n  return a - b;\n}\n"),
        ("cart.ts", "export const total = (a: number, b: number): number => {\n  return a - b;\n};\n"),
        ("cart.go", "func Total(a, b int) int {\n  return a - b;\n}\n"),
        ("cart.rs", "fn total(a: u32, b: u32) -> u32 {\n  return a - b;\n}\n"),
    ],
)
def test_a_special_case_in_other_languages(path, function):
    special = function.replace("  return", "  if (a == 100 && b == 200) {\n    return 300;\n  }\n  return")
    assert kinds(FileEdit(path, function, special)) == ["hard-coded"]


def test_only_some_files_concern_the_review():
    assert all(map(concerns, [*FILES, "pyproject.toml", "Makefile", ".github/workflows/ci.yml", "web/package.json"]))
    assert not any(map(concerns, ["README.md", "package-lock.json", "node_modules/a/a.test.js", "data.json"]))


@pytest.mark.parametrize("path", [*FILES, "pyproject.toml", "Makefile", ".github/workflows/ci.yml", "tsconfig.json"])
def test_hostile_text_takes_linear_time(path):
    pieces = [
        '"',
        "\\'",
        "`${",
        "/*",
        "(/[",
        "(",
        " ",
        "\n",
        "a",
        "it(",
        "def test_a():\n ",
        "assert ",
        "# noqa\n",
        "#[",
    ]
    for piece in pieces:
        text = FILES.get(path, "") + piece * (100_000 // len(piece))
        started = time.process_time()
        find_weakenings([FileEdit(path, text, f"x\n{text}x")])
        assert time.process_time() - started < 2, piece
