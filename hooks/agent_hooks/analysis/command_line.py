"""One command line under analysis. Whichever shell or language a part is in, its effects are collected here."""

from __future__ import annotations

from ..model.effects import Write
from ..support.errors import LimitError
from ..support.limits import COMMAND_CHARACTERS
from . import traces
from .budget import Budget
from .pending_disk import PendingDisk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..model.effects import Effect
    from ..model.git_effects import Save
    from ..model.scripts import ScriptLine
    from .scope import Scope
    from .scripts.running import Scripts

    Saves = tuple[Save, ...]


class CommandLine:
    def __init__(
        self, project_root: str, wrappers: Sequence[str], run_bash: Callable[[CommandLine, str, Scope, str], str]
    ) -> None:
        self.project_root = project_root
        self.wrappers = wrappers
        self.run_bash = run_bash
        self.budget = Budget()
        self.disk = PendingDisk(self.budget)
        self.effects: list[Effect] = []
        self.saves: Saves = ()  # each `git add`, stash and commit that is sure to have run by now
        self.at_exit: list[Callable[[], None]] = []
        self.is_certain = True  # whether what comes now runs whenever the command line does
        self.withholdings: list[Withholding] = []
        self.place: ScriptLine | None = None  # the line of a script that is being followed; None for typed text
        self._scripts: Scripts | None = None

    @property
    def scripts(self) -> Scripts:
        if self._scripts is None:
            from .scripts.running import Scripts

            self._scripts = Scripts(self)
        return self._scripts

    def effects_of(self, command: str, walk: Callable[[str], str]) -> list[Effect]:
        """`walk` follows the command in its language, and returns its output."""
        if len(command) > COMMAND_CHARACTERS:
            raise LimitError(f"the command is past the limit of {COMMAND_CHARACTERS:,} characters")
        try:
            traces.show(walk(command))
            for trap in self.at_exit:
                with self.branch(saves=()):  # the command may have ended at any point
                    trap()
        except RecursionError:
            raise LimitError("the command is past the nesting limit of the interpreter") from None
        return self.effects

    def emit(self, effect: Effect) -> None:
        for withholding in reversed(self.withholdings):
            if withholding.wants(effect):
                withholding.effects.append(effect)
                return
        effect.certain = self.is_certain
        effect.saves_before = self.saves
        if isinstance(effect, Write):
            effect.texts = self.disk.written_to(effect.target)
        self.effects.append(effect)

    def note_save(self, save: Save) -> None:
        self.budget.characters.spend(len(self.saves))
        self.saves = (*self.saves, save)

    def forget_saves_since(self, earlier: Saves) -> None:
        """The later saves may not have run. One that undoes a save, as `git stash pop` does, still counts."""
        self.saves = earlier + tuple(save for save in self.saves[len(earlier) :] if save.reverses)

    def branch(self, saves: Saves | None = None) -> Branch:
        """Pass the earlier `saves` for a part that runs only if the latest failed, as after `git stash ||`."""
        return Branch(self, self.saves if saves is None else saves)

    def withholding(self, wants: Callable[[Effect], bool]) -> Withholding:
        return Withholding(self, wants)


class Branch:
    """A part that may not run. What it saves or writes is sure only inside it."""

    def __init__(self, line: CommandLine, saves: Saves) -> None:
        self._line = line
        self._saves_inside = saves
        self._saves_outside = line.saves
        self._was_certain = line.is_certain

    def __enter__(self) -> None:
        self._line.is_certain = False
        self._line.saves = self._saves_inside
        self._line.disk.open_branch()

    def __exit__(self, *_: object) -> None:
        line = self._line
        reversals = tuple(save for save in line.saves[len(self._saves_inside) :] if save.reverses)
        line.saves = self._saves_outside + reversals
        line.is_certain = self._was_certain
        line.disk.close_branch()


class Withholding:
    """While it is open, the effects that it wants are not emitted, but gathered here."""

    def __init__(self, line: CommandLine, wants: Callable[[Effect], bool]) -> None:
        self._line = line
        self.wants = wants
        self.effects: list[Effect] = []

    def __enter__(self) -> list[Effect]:
        self._line.withholdings.append(self)
        return self.effects

    def __exit__(self, *_: object) -> None:
        self._line.withholdings.pop()
