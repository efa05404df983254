"""Text that remembers where its unknown parts come from.

Every unknown part is the same marker. A `Traced` string also holds the source of each, such as a download or the
matches of a `find`. The functions here keep that; any other operation gives plain text, whose parts are just unknown.
"""

from __future__ import annotations

from ..model.effects import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..model.effects import Effect, PathEffect
    from .call import Call


class Source:
    """Where an unknown part comes from."""

    def on_read_by(self, call: Call) -> None:
        """A program has read it as input, and may pass it on in its output."""

    def on_shown(self) -> None:
        """It has reached the output of the whole command line."""


class Download(Source):
    """Downloaded or decoded."""


class HeldReads(Source):
    """Picked out of files without being shown. The reads count once the text is shown or sent."""

    def __init__(self, reads: list[Effect]) -> None:
        self.reads = reads


class FileText(Source):
    """All that a file holds."""

    def __init__(self, path: str) -> None:
        self.path = path


class FileNames(Source):
    """The files that a search would find. They are looked up only when something is done to them."""

    def affect_matches(self, call: Call, kind: type[PathEffect], text: str, recursive: bool) -> None:
        """The text holds a match, alone or joined to more, as in `./{}` or `{}.bak`."""
        raise NotImplementedError

    def filtered(self, pattern: str, extended: bool, inverted: bool) -> FileNames:
        """Those that get through `grep`."""
        raise NotImplementedError


class Traced(str):
    sources: dict[int, Source]  # by the position of the marker


def _traced(text: str, sources: dict[int, Source]) -> str:
    if not sources:
        return text
    result = Traced(text)
    result.sources = sources
    return result


def standing_for(source: Source) -> str:
    return _traced(UNKNOWN, {0: source})


def line_standing_for(source: Source) -> str:
    return _traced(f"{UNKNOWN}\n", {0: source})


FETCHED = standing_for(Download())


def sources_of(text: str) -> dict[int, Source]:
    return text.sources if isinstance(text, Traced) else {}


def show(output: str) -> None:
    for source in sources_of(output).values():
        source.on_shown()


def is_fetched(text: str) -> bool:
    return any(isinstance(source, Download) for source in sources_of(text).values())


def starts_fetched(text: str) -> bool:
    return isinstance(sources_of(text).get(len(text) - len(text.lstrip())), Download)


def derived(text: str) -> str:
    """Unknown text made from this one. A download or a secret stays one, but it no longer stands for files."""
    kept = [source for source in sources_of(text).values() if not isinstance(source, (FileNames, FileText))]
    return concat(map(standing_for, dict.fromkeys(kept))) or UNKNOWN


def concat(pieces: Iterable[str], separator: str = "") -> str:
    pieces = list(pieces)
    text = separator.join(pieces)
    if UNKNOWN not in text:
        return text
    sources, start = {}, 0
    for piece in pieces:
        if isinstance(piece, Traced):
            sources.update({start + at: source for at, source in piece.sources.items()})
        start += len(piece) + len(separator)
    return _traced(text, sources)


def plain_copy(text: str) -> str:
    """With its sources, but no longer of a subclass such as `StarMatch`."""
    return concat([text])


def cut(text: str, start: int, end: int | None = None) -> str:
    piece = text[start:end]
    if not isinstance(text, Traced):
        return piece
    return _traced(piece, {at: text.sources[start + at] for at in _markers(piece) if start + at in text.sources})


def pieces_of(text: str, pieces: Sequence[str]) -> list[str]:
    """Gives back their sources to pieces that hold the text's markers, in order."""
    if not isinstance(text, Traced):
        return list(pieces)
    in_order = iter([text.sources.get(at) for at in _markers(text)])
    restored = []
    for piece in pieces:
        sources = {at: source for at in _markers(piece) if (source := next(in_order, None))}
        restored.append(_traced(piece, sources))
    return restored


def edited(text: str, new_text: str) -> str:
    """The text after an edit that has left its markers alone."""
    return pieces_of(text, [new_text])[0]


def literal_in(code: str, literal: str) -> str:
    """A string that a parser took out of code. It has a source only where all the code's markers share one."""
    sources = sources_of(code)
    if UNKNOWN not in literal or len(sources) != code.count(UNKNOWN) or len(set(sources.values())) != 1:
        return literal
    return _traced(literal, dict.fromkeys(_markers(literal), next(iter(sources.values()))))


def words(text: str) -> list[str]:
    return pieces_of(text, text.split())


def lines(text: str) -> list[str]:
    return pieces_of(text, text.splitlines())


def partition(text: str, separator: str) -> list[str]:
    return pieces_of(text, text.partition(separator))


def replace(text: str, old: str, new: str) -> str:
    first, *others = pieces_of(text, text.split(old))
    parts = [first]
    for piece in others:
        parts += [new, piece]
    return concat(parts)


def join_paths(*parts: str) -> str:
    """As os.path.join."""
    path = ""
    for part in parts:
        if part.startswith("/") or not path:
            path = plain_copy(part)
        else:
            path = concat([path, part], "" if path.endswith("/") else "/")
    return path


def _markers(text: str) -> Iterator[int]:
    at = text.find(UNKNOWN)
    while at >= 0:
        yield at
        at = text.find(UNKNOWN, at + 1)
