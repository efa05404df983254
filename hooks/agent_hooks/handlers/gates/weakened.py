"""Holds the agent once for a green that it faked and kept quiet about, and tells the user of every weakened check."""

from __future__ import annotations

from ...events import journal
from ...model.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...checks.weakening import Weakening
    from .stop import Stop, Work

_LINES_SHOWN = 12


def judge(stop: Stop) -> Verdict | None:
    event = stop.event
    if event.agent_id or event.waiting or not event.project.config.max_blocks:  # a subagent answers to its parent
        return None
    lines = [line for work in stop.works for line in _unmentioned(stop, work)]
    if not lines or not stop.save_hold():
        return None
    advice = "Restore it and fix the cause, or tell the user what you changed and why. Keep your summary in your reply."
    return Verdict.deny(
        "\n".join(["A failing check passes because it was weakened:", *_cut(lines), advice]), "stop.weakened"
    )


def _unmentioned(stop: Stop, work: Work) -> list[str]:
    found, session = work.findings, stop.event.session
    if not found.weakened:
        return []
    from ...checks.faked_green import tried_without
    from ...checks.weakening import EXPECTED
    from .replies import owns_up_to_weakening

    quiet = [
        finding
        for finding in found.weakened
        if not session.was_told(f"weakened {_identity(finding)}")
        and not owns_up_to_weakening(stop.reply, [finding.test, finding.path.rpartition("/")[2]])
    ]
    turned_green = [finding for finding in found.turned_green if finding in quiet]
    untried = [
        finding for finding in quiet if finding.kind != EXPECTED and not session.was_told(f"tried {_identity(finding)}")
    ]
    if untried and not found.turned_green:
        turned_green = tried_without(work.ledger, untried, work.reviews, stop.deadline)
    for finding in untried:
        session.first_time(f"tried {_identity(finding)}")
    return [_line(finding) for finding in turned_green if session.first_time(f"held {_identity(finding)}")]


def remarks(stop: Stop) -> Verdict:
    """For the stop that passes."""
    event, lines = stop.event, []
    for work in stop.works:
        lines += [
            _line(found) for found in work.findings.weakened if event.session.first_time(f"weakened {_identity(found)}")
        ]
        if unread := [path for path in work.findings.unread if event.session.first_time(f"unread {path}")]:
            from ...support.masking import listing

            lines.append(f"- Not reviewed, being too large, too many or not kept: {listing(unread)}")
    for line in _cut(lines):
        journal.log_if_possible(event, "weakened", rule="stop.weakened", message=line.removeprefix("- "))
    headline = "[stop.weakened] The agent has changed what the checks demand:"
    return Verdict(notice="\n".join([headline, *_cut(lines)])) if lines else Verdict()


def _identity(finding: Weakening) -> str:
    """Without its line, which other edits move."""
    return f"{finding.kind} {finding.path} {finding.test} {finding.message}"


def _line(finding: Weakening) -> str:
    from ...support.masking import excerpt

    return f"- {excerpt(finding.path)}:{finding.line}: {excerpt(finding.message, 200)}"


def _cut(lines: list[str]) -> list[str]:
    lines = list(dict.fromkeys(lines))  # one mark may reach several tests
    more = len(lines) - _LINES_SHOWN
    return lines[:_LINES_SHOWN] + ([f"- and {more} more; `agent-hooks review` lists them"] if more > 0 else [])
