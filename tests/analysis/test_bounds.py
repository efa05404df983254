import pytest
from sample_repo import judge

from agent_hooks.support import limits
from guard_tables import outcome

DEEP = limits.NESTING + 1
PAST_A_LIMIT = {
    "length": ("echo " + "x" * limits.COMMAND_CHARACTERS, "characters"),
    "substitutions": ("echo " + "$(" * DEEP + "ls" + ")" * DEEP, "nesting"),
    "subshells": ("( " * 5000 + "ls" + " )" * 5000, "nesting"),
    "parameters": ("echo " + "${a:-" * 5000 + "}" * 5000, "nesting"),
    "wrappers": ("sudo " * DEEP + "ls", "nesting"),
    "evals": ('a=\'eval "$a"\'; eval "$a"', "nesting"),
    "find": ("find . " + "\\( " * 5000, "nesting"),
    "inline Python": ("python3 -c \"open('a'" + " + 'a'" * 900 + ')"', "nesting"),
    "brace range": ("echo {1..999999999}", "words"),
    "brace product": ("echo " + "{a,b}" * 40, "words"),
    "folders times patterns": ("rg x" + " src -g a" * 400, "words"),
    "loops": ("for a in x{1..300}; do for b in x{1..300}; do ls; done; done", "commands"),
    "doubling": ("a=xxxxxxxx; " + "a=$a$a; " * 40, "expanded characters"),
    "globs": ("ls " + "*/../" * 12 + "*", "files searched"),
}
LARGE = {
    "heredoc": "cat > docs/a.md <<'EOF'\n" + "rm -rf / is $(bad)\n" * 60_000 + "EOF",
    "unquoted heredoc": "cat > docs/a.md <<EOF\n" + "costs $PRICE, or \\$5 in all\n" * 40_000 + "EOF",
    "message": "git commit -m '" + "x" * 1_000_000 + "'",
    "python": "python3 - <<'EOF'\nimport os\n" + "print(os.getcwd(), 1 + 2)\n" * 5000 + "EOF",
    "sql": "psql <<'EOF'\n" + "UPDATE a SET b = 'c' WHERE d = 1;\n" * 10_000 + "EOF",
    "loop": 'for i in {1..1000}; do echo "$i" > /tmp/out/$i.txt; done',
    "long loop": "for i in {1..20000}; do echo $i; done",
    "secret files counted": "cat" + " .env" * 3000 + " | wc -l",
    "lines": "echo a\n" * 2000,
    "arguments": "touch " + " ".join(f"src/f{number}.py" for number in range(2000)),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_past_a_limit_the_guard_refuses_and_names_it(dirty, kind):
    command, name = PAST_A_LIMIT[kind]
    verdict = judge(dirty, command)
    assert (verdict.decision, verdict.rule) == ("deny", "hook.limit")
    assert name in verdict.reason


@pytest.mark.parametrize("kind", LARGE)
def test_ordinary_large_input_passes_and_hides_nothing(dirty, kind):
    assert outcome(dirty, LARGE[kind]) == "pass"
    assert outcome(dirty, LARGE[kind] + "\nrm -rf ~") == "delete.catastrophic"
