"""A claim of verification needs something from this turn behind it.

The evidence is what the guards and the quality gate saw, so it works on every host. It shows that a call was made, not
that it succeeded.
"""

from __future__ import annotations

from ...model.verdict import Verdict
from ...project.state import turn as marks
from ...project.state.turn import Prompt
from ...support.words import occurrences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...events.event import Event
    from ...project.config import Evidence
    from .stop import Stop


def read_prompt(text: str, settings: Evidence) -> Prompt:
    return Prompt(
        typed=True,
        asks_to_verify=_asks_to_verify(text, settings),
        names_a_topic=bool(occurrences(settings.topic_words, text)),
        disarms=bool(occurrences(settings.ignore_words, text)),
    )


def judge(stop: Stop) -> Verdict | None:
    event = stop.event
    if stop.holds.evidence_asked or event.waiting or event.agent_id:  # a subagent answers to its parent
        return None
    needs = missing(event, event.session.turn.prompt())
    if not needs:
        return None
    from ...support.masking import mask

    stop.holds.evidence_asked = True
    steps = mask("".join(f"\n- {need}" for need in needs))
    reason = f"Verification needs evidence from this turn. Before you answer:{steps}"
    return Verdict.deny(reason, "stop.evidence") if stop.save_hold() else None


def missing(event: Event, prompt: Prompt) -> list[str]:
    settings, marked = event.project.config.evidence, event.session.turn.marked
    if (
        not settings.is_on
        or prompt.disarms
        or not (prompt.asks_to_verify or _claims_verification(event.reply, settings))
    ):
        return []
    needs = []
    if settings.verifiers:
        if not marked(marks.RAN_VERIFIER):
            needs.append("run " + " or ".join(f"`{verifier}`" for verifier in settings.verifiers))
        if not marked(marks.READ_FILE):
            needs.append("read at least one file")
    elif not any(map(marked, (marks.READ_FILE, marks.FILE_CALL, marks.OPEN_ENDED_CALL, marks.RAN_CHECK))):
        needs.append("read at least one file, or run a command or a check")
    on_topic = prompt.names_a_topic or occurrences(settings.topic_words, event.reply)
    if on_topic and not marked(marks.READ_SOURCE) and (example := _first_source(event.project.root, settings)):
        needs.append(f"read a source file matching {', '.join(settings.sources)}, such as {example}")
    return needs


def _asks_to_verify(prompt: str, settings: Evidence) -> bool:
    starts = occurrences(settings.prompt_words, prompt)
    if not starts:
        return False
    from .mentions import is_request

    return any(is_request(prompt, start) for start in starts)


def _claims_verification(reply: str, settings: Evidence) -> bool:
    reply = " ".join(word for word in reply.split(" ") if not word.isdecimal())  # "all 42 tests pass"
    starts = occurrences(settings.claim_words, reply)
    if not starts or occurrences(settings.ignore_words, reply):
        return False
    from .mentions import is_claim

    return any(is_claim(reply, start) for start in starts)


def _first_source(root: str, settings: Evidence) -> str:
    from ...support import git
    from ...support.globs import Patterns
    from ...worktree.scanning import files_under

    try:
        paths = git.entries(root, "ls-files", "--cached", "--others", "--exclude-standard")
    except git.GitError:
        paths = list(files_under(root, root))
    return next(filter(Patterns(settings.sources).match, paths), "")
