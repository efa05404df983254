"""Holds each effect against the rules and the project's config."""

from __future__ import annotations

from ..folders import real
from ..globs import best_match
from ..verdict import STRENGTH
from .rules import RULES, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects import Effect
    from ..event import Event
    from .losses import Losses
    from .paths import SameCall
    from .places import Places

_CHANGES = ("write", "delete", "move", "chmod")


def findings(event: Event) -> list[Finding]:
    """Every rule that the call breaks, the deciding one first. A lifted rule has the decision "pass"."""
    judge = _Judge(event)
    found = [finding for effect in event.effects if (finding := judge.finding(effect))]
    return sorted(found, key=lambda finding: (-STRENGTH[finding.decision], finding.rule != "delete.catastrophic"))


class _Judge:
    def __init__(self, event: Event) -> None:
        self.event, self.config = event, event.project.config
        self._places: Places | None = None
        self._losses: Losses | None = None
        self._same_call: SameCall | None = None
        self._saves: list[Effect] = []

    @property
    def places(self) -> Places:
        if self._places is None:
            from .places import Places

            self._places = Places(self.event.project, self.event.host)
        return self._places

    @property
    def losses(self) -> Losses:
        if self._losses is None:
            from .losses import Losses

            self._losses = Losses(self.places, self.event.session, self._saves)
        return self._losses

    def finding(self, effect: Effect) -> Finding | None:
        entries = [entry for entry in self.config.get("commands", ()) if effect.runs(entry["match"])]
        # The most specific entry decides, and the last of equals.
        entry = max(reversed(entries), key=lambda entry: len(entry["match"].split())) if entries else {}
        if effect.kind == "run" and entry:
            why = entry.get("reason") or f"the project has a rule for `{entry['match']}`"
            return Finding("commands.match", effect, why, entry["match"], entry.get("decision", "deny"))
        finding = self._built_in(effect)
        if finding and entry.get("decision") == "pass" and finding.rule != "paths.hooks":
            finding.decision = "pass"
        elif finding and not finding.decision:
            finding.decision = best_match(self.config.get("rules", {}), finding.rule) or RULES[finding.rule][0]
        return finding

    def _built_in(self, effect: Effect) -> Finding | None:
        if effect.kind == "read" or effect.kind in _CHANGES:
            return self._path(effect)
        if effect.kind in ("send", "call"):
            return self._outbound(effect)
        if effect.kind == "discard":
            return self.losses.judge_discard(effect)
        if effect.kind == "risk" and not (effect.target and self.places.is_scratch(real(effect.target))):
            return Finding(effect.rule, effect, effect.detail)
        if effect.kind == "save":
            self._saves.append(effect)
        elif effect.kind == "worktree":
            self.places.new_trees.append(real(effect.target))
        return None

    def _path(self, effect: Effect) -> Finding | None:
        from . import paths

        self._same_call = self._same_call or paths.SameCall(self.event.effects)
        if effect.kind == "read":
            return paths.judge_read(effect, self.places, self._same_call)
        finding = paths.judge_change(effect, self.places, self._same_call)
        return finding or (self.losses.judge_delete(effect) if effect.kind == "delete" and effect.recursive else None)

    def _outbound(self, effect: Effect) -> Finding | None:
        from ..web import host_of

        is_tool = effect.rule == "outbound.mcp"
        name = effect.target if is_tool else host_of(effect.target) if effect.rule == "outbound.http" else ""
        table = self.config.get("outbound.tools" if is_tool else "outbound.hosts", {})
        # Some hosts join a server's and a tool's name with a dash, so the two joints count as one.
        joined = {key.replace("__", "-"): decision for key, decision in table.items()}
        chosen = best_match(joined, name.replace("__", "-")) if name else None
        if effect.kind == "call" and not chosen:
            return None
        return Finding(effect.rule, effect, "others will see it, and it cannot be taken back", name, chosen or "")
