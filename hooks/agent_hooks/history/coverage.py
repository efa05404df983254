"""What in a checkout history does not keep, and why. It writes nothing."""

from __future__ import annotations

import os
from collections import defaultdict

from ..worktree.checkout import Checkout
from . import bounds
from .latest import Latest
from .listing import Listing
from .store import Timeline

SERVER = "a database server's folder cannot be copied while it runs"
REMADE = "by their names, they can be made again"


def not_kept(checkout: Checkout, timeline: Timeline | None) -> dict[str, list[str]]:
    """The paths under each reason."""
    latest, listing = timeline.latest() if timeline else Latest({}), Listing(checkout)
    listing.add_snapshot(checkout.look(None))
    listing.add_ignored()
    reasons = defaultdict(list)
    for path, listed in sorted(listing.files.items()):
        full, entry = f"{checkout.root}/{path}", latest.entries.get(path)
        if os.path.lexists(full) and not (listed.present_id and listed.present_id == listed.committed.id):
            why = bounds.why_config_leaves_out(checkout.project.config.history, path, os.lstat(full).st_size)
            if not why and entry and entry.why_not_kept not in bounds.DUE_TO_CONFIG:  # the config may have changed
                why = entry.why_not_kept
            if why:
                reasons[bounds.IN_WORDS[why]].append(path)
    others = {bounds.IN_WORDS[bounds.CROWDED]: listing.crowded, SERVER: listing.servers, REMADE: listing.skipped}
    return {**reasons, **{why: paths for why, paths in others.items() if paths}}
