"""Tells an agent what has changed about a check since its last report, and nothing twice."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ..project.state import Slot
from ..support.masking import excerpt
from ..support.records import as_texts
from . import reports
from .output import comparable, comparable_name
from .result import FAILED, PASSED
from .review import Review


def news_of(review: Review, told: Slot) -> list[str]:
    if review.result.status not in (PASSED, FAILED):
        return []
    earlier = Counter(told.load(lambda record: as_texts(record["failures"])) or [])
    key = comparable_name if review.result.named else comparable
    now = Counter(map(key, review.new + review.unattributed))
    if now == earlier:
        return []
    told.save({"failures": list(now.elements())})
    fresh = now - earlier
    fixed = sum((earlier - now).values())
    remaining = sum((now & earlier).values())
    if not remaining:
        return [reports.new_failures(review), reports.unattributed_failures(review)]
    unseen = replace(
        review,
        new=[failure for failure in review.new if key(failure) in fresh],
        unattributed=[failure for failure in review.unattributed if key(failure) in fresh],
        already_told=[failure for failure in review.new + review.unattributed if key(failure) not in fresh],
    )
    progress = f"{excerpt(review.check.name)}: of the failures reported earlier, {fixed} fixed and {remaining} left."
    return [reports.new_failures(unseen), reports.unattributed_failures(unseen), progress]
