import subprocess

import pytest
from sample_repo import git, write

from agent_hooks.support import globs
from agent_hooks.support.globs import Patterns


@pytest.mark.parametrize(
    ("pattern", "fitting", "others"),
    [
        ("abc", ["abc"], ["ab", "abcd", "ABC", ""]),
        ("", [""], ["a"]),
        ("*", ["", "a", ".a", "a/b"], []),
        ("*.py", [".py", "a.b.py"], ["a.pyc", "apy"]),
        ("ab*ba", ["abba", "ab-ba"], ["aba"]),
        ("*a*b", ["ab", "xaxbxb"], ["ba", "abx"]),
        ("a**", ["a", "ab"], ["ba"]),
        ("a?c", ["abc", "aéc"], ["ac", "abbc"]),
        ("[abc]", ["b"], ["d", "ab", ""]),
        ("[a-cx-z]", ["a", "b", "z"], ["d", "B"]),
        ("[a-c]", [], ["-"]),
        ("[!a-c]", ["d"], ["b", ""]),
        ("[^a]", ["b"], ["a"]),
        ("[a-]", ["a", "-"], ["b"]),
        ("[]a]", ["]", "a"], ["b"]),
        ("[*?]", ["*", "?"], ["a"]),
        ("[[:digit:]]", ["1"], ["d]"]),
        (r"[\]]", ["]"], ["\\]"]),
        ("[a", ["[a"], ["a"]),
        (r"\*\?\[a]", ["*?[a]"], ["xya"]),
        (r"a\\*", ["a\\", "a\\b"], ["a*"]),
        ("(a|b)+.{c,d}$", ["(a|b)+.{c,d}$"], ["a.c"]),
    ],
)
def test_a_wildcard_must_fit_the_whole_text(pattern, fitting, others):
    assert [text for text in fitting + others if globs.wildcard(pattern, text)] == fitting


def test_many_stars_are_matched_without_recursion():
    assert globs.wildcard("*a" * 2000, "a" * 2000)
    assert not globs.wildcard("*a" * 50 + "b", "a" * 200)


@pytest.mark.parametrize("text", ["a*", "a?", "a[b]", "a\\b", "\\*"])
def test_escaped_text_fits_only_itself(text):
    candidates = dict.fromkeys([text, "ab", "a", "*"])
    assert [other for other in candidates if globs.wildcard(globs.escape(text), other)] == [text]


def test_only_stars_question_marks_and_brackets_are_wildcards():
    assert [text for text in ("a*", "a?", "[a]", "a.b", "{a,b}", "") if globs.has_wildcard(text)] == ["a*", "a?", "[a]"]


@pytest.mark.parametrize(
    ("segments", "lengths"),
    [("a", {1}), ("a *", {2}), ("b", set()), ("**", {0, 1, 2, 3}), ("** a", {1, 3}), ("a b a b", set())],
)
def test_prefix_lengths_count_the_leading_names_that_can_fit(segments, lengths):
    assert globs.prefix_lengths(segments.split(), ["a", "b", "a"]) == lengths


@pytest.mark.parametrize(
    ("name", "key"), [("git.push", "git.push"), ("git.pushed", "git.push*"), ("git.discard", "git.*"), ("db.drop", "*")]
)
def test_the_most_specific_key_wins_in_any_order(name, key):
    keys = ["*", "git.*", "git.push", "git.push*"]
    for ordered in (keys, keys[::-1]):
        assert globs.best_match(dict(zip(ordered, ordered)), name) == key


def test_no_key_fits():
    assert globs.best_match({"git.*": "ask"}, "db.drop") is None


FILES = [
    *("README.md", ".env", ".env.test", "a.log", "b.log", "ab.log", "1.log", "A.LOG", "two words.txt", "star*.txt"),
    *("!bang", "#hash", "café.txt", "build/out.o", "build/deep/keep.o", "builder/x", "src/build", "src/app.py"),
    *(
        "src/.env",
        "src/a.log",
        "src/lib/util.py",
        "src/lib/build/x.o",
        "docs/a.md",
        "docs/api/b.md",
        "docs/api/v1/c.md",
    ),
    "logs.log/x",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("ignoring")
    write(root, dict.fromkeys(FILES, ""))
    git(root, "init", "-q")
    return root


def ignored_by_git(root, patterns, ignore_case):
    write(root, {".gitignore": "\n".join(patterns) + "\n"})
    settings = ["-c", f"core.ignoreCase={ignore_case}", "-c", "core.excludesFile="]
    argv = ["git", *settings, "check-ignore", "-z", "--stdin"]
    done = subprocess.run(argv, input="\0".join(FILES), capture_output=True, encoding="utf-8", cwd=root)
    assert done.returncode == 0, f"git ignores nothing: {done.stderr}"
    return done.stdout.split("\0")[:-1]


@pytest.mark.parametrize(
    "patterns",
    [
        *(["README.md"], [".env"], [".env*"], ["/.env"], ["*"], ["/*"], ["**"], ["*/"], [".*"], ["", "a.log"]),
        *(["*.log"], ["/*.log"], ["*.log/"], ["?.log"], ["[ab].log"], ["[!a].log"], ["[^a].log"], ["[0-9].log"]),
        *(["build"], ["build/"], ["/build"], ["/build/"], ["build*"], ["**/build"], ["**/build/"], ["b**d"]),
        *(["/src/*.py"], ["/src/*/*.py"], ["/src/**/*.py"], ["/*/a.*"], ["src/lib"], ["**/lib/*.py"], ["/src/*/"]),
        *(["docs/*"], ["docs/**"], ["docs/**/b.md"], ["docs/**/a.md"], ["docs/**/v1/"]),
        *(["two words.txt"], ["café.*"], [r"star\*.txt"], [r"\!bang"], [r"\#hash"], [r"two\ words.txt"]),
        ["*.log", "!a.log"],
        ["!a.log", "*.log"],
        ["*.log", "!/a.log"],
        ["*.log", "!?.log", "b.log"],
        [".env*", "!.env.test"],
        ["/docs/*", "!/docs/api/"],
        ["/*", "!/src"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("ignore_case", [False, True])
def test_patterns_cover_the_files_that_git_ignores(folder, patterns, ignore_case):
    ours = Patterns(patterns, ignore_case)
    assert [path for path in FILES if ours.match(path, is_file=True)] == ignored_by_git(folder, patterns, ignore_case)


def test_unlike_in_git_a_slash_in_the_middle_does_not_tie_a_pattern_to_the_top():
    assert Patterns(["fixtures/sensitive/"]).match("api/fixtures/sensitive/a.json")
    assert not Patterns(["/fixtures/sensitive/"]).match("api/fixtures/sensitive/a.json")


def test_unlike_in_git_an_exception_reaches_into_a_covered_folder():
    patterns = Patterns(["generated/", "!generated/README.md"])
    assert patterns.match("generated/client.py")
    assert not patterns.match("generated/README.md")


def test_unlike_in_git_a_leading_dot_and_slash_are_dropped():
    assert Patterns(["./generated/"]).match("generated/client.py")


def test_a_folder_pattern_covers_the_name_unless_it_is_known_to_be_a_file():
    assert Patterns(["generated/"]).match("generated")
    assert not Patterns(["generated/"]).match("generated", is_file=True)


def test_a_full_path_is_matched_from_the_root():
    assert Patterns(["/etc/app/"]).match("/etc/app/a.conf")
    assert not Patterns(["/etc/app/"]).match("/srv/etc/app/a.conf")


def test_no_patterns_cover_nothing():
    assert not Patterns([]).match("a")
    assert not Patterns(["", "!a"]).match("a")


def test_both_spellings_of_an_accent_are_the_same():
    assert Patterns(["caf\u00e9/"]).match("cafe\u0301/menu") and Patterns(["cafe\u0301/"]).match("caf\u00e9/menu")
