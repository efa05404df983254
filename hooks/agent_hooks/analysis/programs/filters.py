"""For following a value down a pipeline: the programs that print what they read, or part of it."""

from __future__ import annotations

from .. import traces
from ..options import Options
from .readers import READERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call


def filter_options(call: Call) -> Options | None:
    """None if it is no such program, or is told to print nothing of its input."""
    if call.name in ("tr", "tee") or "json.tool" in call.args:
        return Options(call.args)
    if call.name not in READERS or call.name == "openssl":
        return None
    reader = READERS[call.name]
    options = Options(call.args, reader.valued)
    return None if options.has(f"{reader.quiet} {reader.writes}") else options


def mark_output(call: Call, source: traces.Source) -> None:
    if source not in traces.sources_of(call.output).values():
        # Output that has a source already, such as a download, keeps that too.
        kept = call.output if traces.sources_of(call.output) else ""
        call.output = traces.concat([kept, traces.standing_for(source), "\n"])
