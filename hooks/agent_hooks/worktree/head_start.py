"""Lets git work on a hook's look at the tree while Python still loads the code that will read its answer."""

from __future__ import annotations

from ..support import git, git_files
from ..support.paths import holds_home, real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.project import Project


def ask_early(project: Project, cwd: str) -> None:
    """Only for a hook process, which takes its first look before it changes anything."""
    root = project.checkout_of(real(cwd)) or project.root
    if git_files.top_level(root) and not holds_home(root):
        try:
            project.early_question = about_all_files(root)
        except git.GitError:
            pass  # the look asks again, and names the failure


def about_all_files(root: str) -> git.StatusQuestion:
    return git.StatusQuestion(root, "--ignored=matching", "--", ".")


def early_question(project: Project, root: str, latest_look: float) -> git.StatusQuestion | None:
    """It serves once, and not if a parallel hook has recorded a later look."""
    question = project.early_question
    if question is None or question.folder != root:
        return None
    project.early_question = None
    return question if question.asked_at > latest_look else None
