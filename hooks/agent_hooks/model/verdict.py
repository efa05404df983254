"""What a handler answers, and how several answers become one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

STRENGTH = {"pass": 0, "ask": 1, "deny": 2}
ALSO = "Also "  # begins each line of a reason that names a further objection


class Objection:
    """One of the things that a verdict rests on. With the decision "warn", it lets the event pass."""

    def __init__(self, rule: str, decision: str, why: str) -> None:
        self.rule = rule
        self.decision = decision
        self.why = why
        self.is_final = decision == "deny"  # no approval lifts it
        # The kinds of call that it belongs to, in words. The first is offered for a session's approval.
        self.kinds: Sequence[str] = ()


class Verdict:
    """`reason` explains a deny or an ask; `context` is for the agent and `notice` for the user.

    `new_output` is what the model gets in place of the event's `shown`, and has its shape.
    """

    def __init__(
        self,
        decision: str = "pass",
        reason: str = "",
        *,
        rule: str = "",
        context: str = "",
        notice: str = "",
        new_input: dict[str, object] | None = None,
        new_output: object = None,
    ) -> None:
        if decision not in STRENGTH:
            raise ValueError(f"a decision is deny, ask or pass, not {decision!r}")
        if not all(isinstance(text, str) for text in (reason, rule, context, notice)):
            raise TypeError("a verdict's reason, rule, context and notice must be strings")
        if new_input is not None and not isinstance(new_input, dict):
            raise TypeError("a verdict's new_input must be a dict")
        self.decision = decision
        self.reason = reason
        self.rule = rule
        self.context = context
        self.notice = notice
        self.new_input = new_input
        self.new_output = new_output
        self.objections: Sequence[Objection] = () if decision == "pass" else [Objection(rule, decision, self.headline)]

    @classmethod
    def deny(cls, reason: str, rule: str = "custom") -> Verdict:
        return cls("deny", reason, rule=rule)

    @classmethod
    def ask(cls, reason: str, rule: str = "custom") -> Verdict:
        return cls("ask", reason, rule=rule)

    @classmethod
    def warning(cls, rule: str, headline: str, advice: str = "") -> Verdict:
        """It passes, user and agent are told, and it is logged."""
        told = f"[{rule}] {headline}"
        return cls(context=f"{told}\n{advice}".rstrip(), notice=told).resting_on([Objection(rule, "warn", headline)])

    def resting_on(self, objections: Sequence[Objection]) -> Verdict:
        self.objections = objections
        return self

    @property
    def is_final(self) -> bool:
        """Whether it is a deny that no approval lifts."""
        return self.decision == "deny" and (not self.stops or any(stop.is_final for stop in self.stops))

    @property
    def stops(self) -> list[Objection]:
        return [objection for objection in self.objections if objection.decision != "warn"]

    @property
    def warnings(self) -> list[Objection]:
        return [objection for objection in self.objections if objection.decision == "warn"]

    @property
    def message(self) -> str:
        """Never empty for a deny or an ask: some hosts drop a deny that has no reason."""
        return "" if self.decision == "pass" else f"[{self.rule or 'custom'}] {self.reason}".rstrip()

    @property
    def headline(self) -> str:
        return self.reason.partition("\n")[0]

    @property
    def is_silent(self) -> bool:
        changes_nothing = self.decision == "pass" and self.new_input is None and self.new_output is None
        return changes_nothing and not (self.context or self.notice)

    @property
    def is_fault(self) -> bool:
        """Whether it answers the hook's own failure rather than the event."""
        return self.rule.startswith("hook.")

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items() if value and name != "objections")
        return f"Verdict({fields})"


def combine(results: Iterable[object]) -> Verdict:
    """Deny, then ask, then pass; the first of equals decides. Results that are not verdicts have no say."""
    verdicts = [result for result in results if isinstance(result, Verdict)]
    refusals = [verdict for verdict in verdicts if verdict.decision != "pass" or verdict.is_fault]
    winner = max(refusals, key=lambda verdict: STRENGTH[verdict.decision], default=Verdict())
    rewrites = [verdict.new_input for verdict in verdicts if verdict.new_input is not None]
    outputs = [verdict.new_output for verdict in verdicts if verdict.new_output is not None]
    return Verdict(
        winner.decision,
        winner.reason,
        rule=winner.rule,
        context="\n\n".join(verdict.context for verdict in verdicts if verdict.context),
        notice="\n".join(verdict.notice for verdict in verdicts if verdict.notice),
        new_input=rewrites[-1] if rewrites else None,
        new_output=outputs[-1] if outputs else None,
    ).resting_on([objection for verdict in verdicts for objection in verdict.objections])
