"""The facts by which a file that looks guarded turns out not to be. Loaded only for a call that would be stopped.

Each question is whether something harmless is known. Where git or the disk cannot say, it is not, and the stop stands.
"""

from __future__ import annotations

import os

from ..model.effects import Write
from ..project.hook_files import hook_entries, inner_project_of
from ..project.secrets import is_example
from ..support.errors import FactError
from ..support.git_files import top_level
from ..support.globs import has_wildcard
from ..support.paths import nearest_existing, real, relative_to, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..analysis.line_filters import LineFilter
    from ..model.effects import Read
    from .facts import Facts

_LARGEST_READ = 256 * 1024
_SHOW_WHOLE_LINES = ("cat", "head", "tail", "less", "more")
_TEST_DATA = {"fixtures", "fixture", "testdata", "testfixtures", "testresources", "testfiles", "testassets", "mocks"}
_TESTS = {"test", "tests", "spec", "specs", "e2e"}
_DATA = {"data", "resources", "assets", "files", "certs", "keys", "samples", "cases"}
_EXAMPLES = {"example", "examples", "demo", "demos", "sample", "samples", "template", "templates", "starters"}


class FileFacts:
    def __init__(self, facts: Facts, working_folders: list[str]) -> None:
        self._facts = facts
        self._places = facts.places
        self._working_folders = working_folders
        self._filters: dict[tuple[tuple[str, ...], ...], LineFilter | None] = {}

    def shows_no_value(self, read: Read, path: str) -> bool:
        """Whether the commands that it goes through leave only names, or a count."""
        stages = tuple(tuple(argv) for argv in (read.argv, *read.piped_through) if argv)
        if all(argv[0] in _SHOW_WHOLE_LINES for argv in stages):
            return False  # the usual case, which is spared loading `re`
        from ..analysis.line_filters import LineFilter
        from .env_names import has_only_names_as_keys, shows_only_names

        if stages not in self._filters:  # one command may read thousands of files
            self._filters[stages] = LineFilter.of(stages)
        line_filter = self._filters[stages]
        if line_filter is None or line_filter.shows_nothing:
            return line_filter is not None
        if not read.resolved or has_wildcard(os.path.basename(path)) or self._facts.call_also(Write, path):
            return False
        name = os.path.basename(path)
        is_env_file = "env" in name or name == ".dev.vars"
        if not os.path.lexists(path):
            return is_env_file and bool(self._places.tree_of(path))
        content = _content(path)
        if content is None:
            return False
        text = content.decode("utf-8-sig", "replace")
        if line_filter.shows_json_keys:
            return has_only_names_as_keys(text)
        return is_env_file and shows_only_names(text, line_filter.shown)

    def is_test_data(self, forms: list[str]) -> bool:
        """Committed as it stands, in a folder of test data, and secret by its name alone."""
        return self.lies_in_test_data(forms) and self.is_committed(forms[-1])

    def lies_in_test_data(self, forms: list[str]) -> bool:
        folders = self._folder_names(forms[-1])
        is_in_tests = not _TESTS.isdisjoint(folders) and not _DATA.isdisjoint(folders)
        return (is_in_tests or not _TEST_DATA.isdisjoint(folders)) and not self._places.is_secret_by_config(forms)

    def is_committed(self, path: str) -> bool:
        try:
            top = self._facts.repo.top_of(os.path.dirname(path))
            if top is None or self._facts.repo.is_only_on_disk(path, ()):
                return False
            return all(f"{top}/{edit.path}" != path for edit in self._facts.repo.edited_unwatched(top))
        except FactError:
            return False

    def stays_secret(self, source: str, destination: str) -> bool:
        """Whether a copy of one of the project's secret files is as well kept as the file itself."""
        origin, checkout = self._places.checkout_of(source), self._places.checkout_of(destination)
        if not origin or not checkout or not self._places.is_fit_for_secrets(destination):
            return False
        # A worktree that the same call makes will be like the checkout that the file comes from.
        like = checkout if os.path.lexists(checkout) and top_level(checkout) else origin
        name = relative_to(destination, checkout)
        if top_level(nearest_existing(f"{like}/{name}")) != top_level(like):
            return False  # it is in another repo, inside this one
        from ..support import git

        try:
            if self._facts.repo.tracks(f"{like}/{name}"):
                return False
            return checkout != origin or bool(git.ask(like, "check-ignore", "--", f"./{name}"))
        except FactError:  # which is also how `check-ignore` says no
            return False

    def are_alike(self, path: str, other: str) -> bool:
        content = _content(path)
        return content is not None and content == _content(other)

    def is_copy_from_main_checkout(self, path: str) -> bool:
        checkout, main = self._places.checkout_of(path), self._places.main_checkout
        if checkout in (None, main):
            return False
        original = real(f"{main}/{relative_to(path, checkout or '')}")
        return self._places.checkout_of(original) != checkout and self.are_alike(path, original)

    def is_copy_of_example(self, path: str) -> bool:
        """Such as an `.env` that nobody has filled in since it was made from the `.env.example` beside it."""
        folder = os.path.dirname(path)
        try:
            examples = [f"{folder}/{name}" for name in os.listdir(folder) if is_example(name)]
        except OSError:
            return False
        return any(not os.path.islink(example) and self.are_alike(path, example) for example in examples)

    def is_another_projects_hook_file(self, path: str, only_examples: bool) -> bool:
        """Whether it belongs to a project that is committed inside this one, and that this session does not run in."""
        checkout = self._places.checkout_of(path)
        owner = inner_project_of(path, checkout, self._places.project) if checkout else ""
        if not owner or any(within(folder, owner) for folder in self._working_folders):
            return False
        if only_examples and (_EXAMPLES | _TEST_DATA | _TESTS).isdisjoint(self._folder_names(f"{owner}/")):
            return False
        try:
            is_own_repo = self._facts.repo.top_of(owner) == owner
            return not is_own_repo and any(self._facts.repo.tracks(f"{owner}/{name}") for name in hook_entries())
        except FactError:
            return False

    def _folder_names(self, path: str) -> set[str]:
        """Those between the project's root and the file, so spelled that `__fixtures__` and `test-data` are found."""
        tree = self._places.tree_of(path)
        folders = relative_to(path, tree).lower().split("/")[:-1] if tree else []
        return {folder.replace("_", "").replace("-", "") for folder in folders}


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_READ:
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None
