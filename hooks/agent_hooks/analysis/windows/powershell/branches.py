"""Follows PowerShell's loops, filters and choices. In a script, what this call's arguments rule out is skipped."""

from __future__ import annotations

from ....model.effects import UNKNOWN
from ....support.limits import COUNTED_ROUNDS
from ..script_files import ignoring_effects, is_committed
from . import syntax
from .conditions import Conditions
from .evaluator import Evaluator
from .listing import Listing, as_test
from .processes import Processes, picks_one_command
from .session import source_of, texts
from .syntax import Clause

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...call import Call
    from .session import Session, Value
    from .syntax import Node


class Branches(Evaluator):
    def __init__(self, call: Call, session: Session) -> None:
        super().__init__(call, session)
        self.conditions = Conditions(self)
        self._is_in_a_decided_branch = False

    def leave(self, keyword: str) -> None:
        self.session.has_left = True
        if self._is_in_a_decided_branch:
            self.session.skips_after = keyword

    def for_each(self, items: Value, body: Node, variable: str = "_") -> Value:
        if len(items) > COUNTED_ROUNDS and all(text.isdecimal() for text in texts(items)):
            items = [UNKNOWN]
        output: Value = []
        outer, had_left = self.session.get("_"), self.session.has_left
        for item in items:
            self.budget.commands.spend()
            self.session.assign(variable, [item])
            if item == UNKNOWN:  # it may stand for no round at all
                self.conditions.mark_unsure(body)
                with self.outer.branch():
                    output += self.value(body)
            else:
                output += self.value(body)
            if self.session.skips_after in ("break", "continue") or item == UNKNOWN:
                self.session.skips_after = ""
        self.session.assign("_", outer)
        self.session.has_left = had_left
        return output

    def where(self, items: Value, condition: Node, variable: str = "_") -> Value:
        self.for_each(items, condition, variable)  # for what the condition itself does
        return [self._narrowed(item, condition, variable) for item in items if self._may_fit(item, condition, variable)]

    def _may_fit(self, item: object, condition: Node, variable: str) -> bool:
        outer = self.session.get(variable)
        self.session.assign(variable, [item])
        holds = self.conditions.outcome(condition)
        self.session.assign(variable, outer)
        return holds is not False

    def _narrowed(self, item: object, condition: Node, variable: str) -> object:
        source = source_of(item)
        if isinstance(source, Listing):
            return source.narrowed(as_test(condition, variable, self.value))
        return UNKNOWN if isinstance(source, Processes) and picks_one_command(condition) else item

    def choice(self, choice: syntax.Choice) -> Value:
        if not choice.place:
            return self._alternatives(choice.clauses)
        if choice.kind == "loop":
            self.conditions.mark_unsure(choice)
        if choice.kind != "switch":
            return self._first_that_holds(choice.clauses, choice)
        cases = [clause for clause in choice.clauses if clause.condition]
        defaults = [clause for clause in choice.clauses if not clause.condition]
        matches = [case for case in cases if case.condition and self.conditions.outcome(case.condition)]
        if len(matches) < 2:
            return self._first_that_holds(cases + defaults, choice)
        return [item for case in cases for item in self._first_that_holds([case], choice)]  # each that fits is run

    def _first_that_holds(self, clauses: list[Clause], choice: syntax.Choice) -> Value:
        possible = []
        for clause in clauses:
            holds = True if clause.condition is None else self.conditions.outcome(clause.condition)
            if holds is not False:
                possible.append(Clause(None, clause.body) if holds else clause)
            if holds:
                break
        if not possible:
            return []
        if possible[0].condition is None:
            was_decided, self._is_in_a_decided_branch = self._is_in_a_decided_branch, True
            output = self.value(possible[0].body)
            self._is_in_a_decided_branch = was_decided
            return output
        conditions = [clause.condition for clause in possible if clause.condition]
        is_up_to_the_caller = any(map(self.conditions.is_up_to_the_caller, conditions))
        self.conditions.mark_unsure(choice, is_up_to_the_caller)
        is_ignored = is_up_to_the_caller and is_committed(choice.place)
        with ignoring_effects(self.outer, only_if=is_ignored):
            output = self._alternatives(possible)
        if is_ignored:  # what follows `if ($Target -notmatch '^rel') { return }` depends on that argument too
            self.session.skips_after = next(filter(None, (_successful_exit(clause.body) for clause in possible)), "")
        return output

    def _alternatives(self, clauses: list[Clause]) -> Value:
        output: Value = []
        session, outcomes = self.session, []
        for clause in clauses:
            condition = clause.condition
            self.budget.commands.spend()
            if condition:
                self.value(condition)
            self.session = session.copy()
            if condition:
                self._assume(condition)
            with self.outer.branch():
                output += self.value(clause.body)
            outcomes.append(self.session)
            self.session = session
            if condition and outcomes[-1].has_left:  # `if (...) { continue }`
                self._assume(syntax.Unary("-not", condition))
        has_else = bool(clauses) and clauses[-1].condition is None
        session.merge(outcomes if has_else else [*outcomes, session.copy()])
        return output

    def _assume(self, condition: Node) -> None:
        """Under `if ($_.Name -eq 'bin')`, `$_` stands for fewer files."""
        for name, value in list(self.session.values.items()):
            if len(value) == 1 and source_of(value[0]) and syntax.mentions(condition, name):
                self.session.values[name] = [self._narrowed(value[0], condition, name)]

    def chain(self, chain: syntax.Chain) -> Value:
        after_failure = self.outer.branch()  # made first: if the chain fails, what it would save is not saved
        output = list(self.value(chain.first))
        successes = next((at for at, (operator, _) in enumerate(chain.rest) if operator == "||"), len(chain.rest))
        with self.outer.branch():
            for _, step in chain.rest[:successes]:
                output += self.value(step)
        if chain.rest[successes:]:
            with after_failure:
                for _, step in chain.rest[successes:]:
                    output += self._alternatives([Clause(syntax.Series([]), step)])
        return output


def _successful_exit(body: Node) -> str:
    """The keyword that ends the body, if any. Not `throw` or `exit 1`: the call is assumed to be a valid one."""
    last = body.steps[-1] if isinstance(body, syntax.Series) and body.steps else None
    if not isinstance(last, syntax.Exit) or last.keyword not in ("return", "exit", "continue"):
        return ""
    is_zero = last.value.text == "0" if isinstance(last.value, syntax.Text) else isinstance(last.value, syntax.Series)
    return last.keyword if last.keyword != "exit" or is_zero else ""
