"""Finds keywords in what people and agents write."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Chinese, Japanese and Korean put no space after a word, so their letters never extend one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_LETTER = f"[^\\W{_UNSPACED}]"


def _starts(keyword: str, text: str) -> list[int]:
    import re

    body = r"[\s-]+".join(map(re.escape, keyword.replace("-", " ").split() or [keyword]))
    if keyword[-1].lower() == "y":
        body = f"(?:{body}|{body[:-1]}ies)"
    is_letter = re.compile(_LETTER).match
    before = f"(?<!{_LETTER})" if is_letter(keyword[0]) else ""
    after = f"(?:e?s)?(?!{_LETTER})" if is_letter(keyword[-1]) else ""
    return [match.start() for match in re.finditer(before + body + after, text, re.IGNORECASE)]


def _may_be_in(keyword: str, lower_text: str) -> bool:
    """Loading `re` and compiling a pattern are slow, and most keywords are not there at all."""
    return all(word.removesuffix("y") in lower_text for word in keyword.lower().replace("-", " ").split())


def occurrences(keywords: Iterable[str], text: str) -> list[int]:
    """Where the keywords start: as whole words or their plurals, in any case."""
    lower_text = text.lower()
    return [start for word in keywords if _may_be_in(word, lower_text) for start in _starts(word.strip(), text)]
