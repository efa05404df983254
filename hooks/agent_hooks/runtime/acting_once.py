"""Where several installs serve one session, picks the one that acts on an event.

The first to claim it acts. But a user-wide or plugin install never leaves an event to the copy of a repo that is not
trusted, so there the copy gives way. An install gives way only to a claim that it has seen on the board, so one that
never fires silences no other.
"""

from __future__ import annotations

import time

from ..project.layout import LAUNCHER, OWN_COPY, SCRIPTS
from ..project.state import StateError
from ..project.state.claims import Board, Claim
from ..support import jsonio
from ..support.errors import HookError
from ..support.records import quick_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..project.project import Project
    from .exchange import Exchange

_WAIT_SECONDS = 2  # for the other install's process, which the host starts at about the same time
_PAUSE_SECONDS = 0.002
_WAITS_IN_VAIN = 3  # in a row, after which a copy stops waiting; one is enough if no other install has fired


def is_left_to_another(exchange: Exchange, project: Project) -> bool:
    """It also notes on the project whether its own copy has fired."""
    try:
        claiming = _Claiming(exchange, project)
        return not (claiming.copy_acts() if exchange.install == OWN_COPY else claiming.shared_install_acts())
    except StateError:
        return False  # twice is better than never; the gates name the failure


class _Claiming:
    def __init__(self, exchange: Exchange, project: Project) -> None:
        self._exchange = exchange
        self._project = project
        self._script = SCRIPTS[exchange.script]
        self._board = Board(project.root, exchange.host.session_id(exchange.payload))
        unstamped = {key: value for key, value in exchange.payload.items() if key != "timestamp"}
        event = quick_digest(exchange.script + jsonio.dumps(unstamped))
        self._own = Claim(event, exchange.install, (exchange.flagged or exchange.host).name, stands=True)

    def shared_install_acts(self) -> bool:
        self._board.post(self._own)
        if self._exchange.event_name == "SessionStart":
            self._board.remove_old_ones()
            if self._registers_a_copy() and not self._is_trusted():
                self._wait_until(_any_from_a_copy)
        claims = self._board.latest()
        self._project.own_copy_has_fired = _any_from_a_copy(claims)
        ahead = self._standing_ahead(claims)
        return not ahead or (all(claim.install == OWN_COPY for claim in ahead) and not self._is_trusted())

    def copy_acts(self) -> bool:
        if not (self._board.exists() or self._exchange.user_has_a_shared_install()):
            return True
        if not self._is_trusted():
            if self._is_worth_waiting():
                self._wait_until(self._is_taken)
            self._own.stands = not self._is_taken(self._board.latest())
        self._board.post(self._own)  # also when it yields, so that the other install knows that it fires
        return self._own.stands and not self._standing_ahead(self._board.latest())

    def _is_worth_waiting(self) -> bool:
        """An untrusted copy's claim stands only if it waited in vain, so its standing claims count those waits."""
        claims = self._board.latest()
        of_copies = [claim for claim in claims if claim.install == OWN_COPY]
        most_in_vain = _WAITS_IN_VAIN if len(claims) > len(of_copies) else 1
        return sum(claim.stands for claim in of_copies[-most_in_vain:]) < most_in_vain

    def _is_taken(self, claims: list[Claim]) -> bool:
        """Before our own claim is on the board."""
        return bool(self._standing_ahead([*claims, self._own]))

    def _standing_ahead(self, claims: list[Claim]) -> list[Claim]:
        """The claims on this event that came before ours.

        The same payload may come again as a new event. That shows as a second line from one install, or a late one.
        """
        this_time: list[Claim] = []
        for claim in (claim for claim in claims if claim.event == self._own.event):
            is_again = any((claim.install, claim.host) == (other.install, other.host) for other in this_time)
            if is_again or (this_time and claim.at - this_time[0].at > self._script.host_timeout):
                this_time = []
            if claim.line() == self._own.line():
                return [other for other in this_time if other.stands]
            this_time.append(claim)
        return []

    def _wait_until(self, has_happened: Callable[[list[Claim]], bool]) -> None:
        give_up = time.monotonic() + min(_WAIT_SECONDS, self._script.deadline / 2)
        while not has_happened(self._board.latest()) and time.monotonic() < give_up:
            time.sleep(_PAUSE_SECONDS)

    def _is_trusted(self) -> bool:
        try:
            return self._project.is_trusted()
        except HookError:
            return False  # whoever acts names what is wrong with the config

    def _registers_a_copy(self) -> bool:
        host = self._exchange.host
        return LAUNCHER in jsonio.dumps(host.setting(f"{self._project.root}/{host.settings_file}"))


def _any_from_a_copy(claims: list[Claim]) -> bool:
    return any(claim.install == OWN_COPY for claim in claims)
