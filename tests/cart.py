"""A small Python project with real tests, which count their own runs."""

import json

from sample_repo import commit_all, write

from harness import Agent, configure

SOURCE = "def total(prices):\n    return sum(prices)\n\n\ndef count(prices):\n    return len(prices)\n"
BROKEN = SOURCE.replace("sum(prices)", "sum(prices) + 1")
TOTAL_TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1000, 1999]) == 2999\n"
COUNT_TEST = "from cart import count\n\n\ndef test_count():\n    assert count([5]) == 1\n"
PYPROJECT = '[tool.pytest.ini_options]\npythonpath = ["."]\naddopts = "-p no:cacheprovider -p no:xdist"\n'


class Cart:
    def __init__(self, folder, files=None, on="edit", **config):
        self.root, self._runs = folder.resolve() / "cart", folder / "runs"
        counter = f"open({json.dumps(str(self._runs))}, 'a').write('run\\n')\n"
        write(self.root, {"cart.py": SOURCE, "tests/test_total.py": TOTAL_TEST, "tests/test_count.py": COUNT_TEST})
        write(self.root, {"pyproject.toml": PYPROJECT, "tests/conftest.py": counter, ".gitignore": "__pycache__/\n"})
        write(self.root, {"test.sh": "python3 -m pytest -q --continue-on-collection-errors\n", **(files or {})})
        configure(self.root, **{"checks": [{"name": "tests", "run": "sh test.sh", "on": on}], **config})
        commit_all(self.root)

    def agent(self, prompt="Make the change"):
        return Agent(self.root).begin(prompt)

    @property
    def runs(self):
        return len(self._runs.read_text().splitlines()) if self._runs.exists() else 0
