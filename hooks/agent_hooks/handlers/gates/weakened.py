"""Holds the agent once for a green that it faked and kept quiet about, and tells the user of every weakened check."""

from __future__ import annotations

import time

from ...events import journal
from ...model.verdict import Verdict
from ...policy.deciding import decision_for_rule
from ...project.invocation import invocation
from ...project.state import waits
from ...support.records import as_texts, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...checks.weakening import Weakening
    from .stop import Stop, Work

_LINES_SHOWN = 12


def judge(stop: Stop) -> Verdict | None:
    event = stop.event
    if event.agent_id or event.waiting or not event.project.config.max_blocks:  # a subagent answers to its parent
        return None
    if _decision(stop) in ("pass", "warn"):
        return None
    lines = [line for work in stop.works for line in _unmentioned(stop, work)]
    if not lines or not stop.save_hold():
        return None
    headline = "A failing check passes because it was weakened:"
    advice = "Restore it and fix the cause, or tell the user what you changed and why. Keep your summary in your reply."
    return Verdict.deny("\n".join([headline, *_shortened(lines), advice]), "stop.weakened")


def _decision(stop: Stop) -> str:
    return decision_for_rule("stop.weakened", stop.event.project.config, "deny")


def _unmentioned(stop: Stop, work: Work) -> list[str]:
    """A line for each finding that made a check pass, and that neither the reply nor an earlier hold has named."""
    found, progress = work.findings, _Progress(work)
    if not found.weakened:
        return []
    from ...checks.faked_green import confirmed_by_trial
    from .replies import owns_up_to_weakening

    quiet = [
        finding
        for finding in progress.not_yet("told", found.weakened)
        if not owns_up_to_weakening(stop.reply, [finding.test, finding.path.rpartition("/")[2]])
    ]
    turned_green = [finding for finding in found.turned_green if finding in quiet]
    untried = progress.mark("tried", [finding for finding in quiet if finding not in found.new_expectations])
    if untried and not found.turned_green:
        began = time.monotonic()
        turned_green = confirmed_by_trial(work.ledger, untried, work.reviews, stop.deadline)
        journal.record_wait(stop.event, waits.CHECK, time.monotonic() - began)
    return [_line(finding) for finding in progress.mark("held", turned_green)]


def remarks(stop: Stop) -> Verdict:
    """What the user is told at the stop that passes."""
    event, decision = stop.event, _decision(stop)
    if decision == "pass":
        return Verdict()
    lines = _shortened(
        [_line(found) for work in stop.works for found in _Progress(work).mark("told", work.findings.weakened)]
    )
    for line in lines:
        journal.log_if_possible(event, "weakened", rule="stop.weakened", message=line.removeprefix("- "))
    if lines:
        lines.insert(0, "[stop.weakened] The agent has changed what the checks demand:")
    unread = [
        path for work in stop.works for path in work.findings.unread if event.session.first_time(f"unread {path}")
    ]
    if unread:
        from ...support.masking import listing

        lines.append(f"[stop.weakened] Too large or too many to review for weakened checks: {listing(unread)}.")
    told = "\n".join(lines)
    return Verdict(notice=told, context=told if decision == "warn" else "")


class _Progress:
    """Which steps are done for each finding: "tried" in a copy, "held" the agent for it, and "told" the user.

    Each is done once. A finding that goes and comes back starts afresh.
    """

    def __init__(self, work: Work) -> None:
        self._slot = work.ledger.session.weakenings(work.ledger.checkout.key)
        saved = set(self._slot.load(lambda record: as_texts(record["steps"])) or ())
        present = set(map(_identity, work.findings.weakened))
        self._done = {step for step in saved if step.partition(" ")[2] in present}
        if self._done != saved:
            self._save()

    def not_yet(self, step: str, findings: list[Weakening]) -> list[Weakening]:
        return [finding for finding in findings if f"{step} {_identity(finding)}" not in self._done]

    def mark(self, step: str, findings: list[Weakening]) -> list[Weakening]:
        """Notes the step as done, and returns the findings for which it had not been."""
        due = self.not_yet(step, findings)
        if due:
            self._done.update(f"{step} {_identity(finding)}" for finding in due)
            self._save()
        return due

    def _save(self) -> None:
        self._slot.save({"steps": sorted(self._done)})


def _identity(finding: Weakening) -> str:
    """Without its line, which other edits move."""
    return digest(f"{finding.kind} {finding.path} {finding.test} {finding.message}")


def _line(finding: Weakening) -> str:
    from ...support.masking import excerpt

    return f"- {excerpt(finding.path)}:{finding.line}: {excerpt(finding.message, 200)}"


def _shortened(lines: list[str]) -> list[str]:
    lines = list(dict.fromkeys(lines))  # one mark may reach several tests
    more = len(lines) - _LINES_SHOWN
    return lines[:_LINES_SHOWN] + ([f"- and {more} more; `{invocation()} review` lists them"] if more > 0 else [])
