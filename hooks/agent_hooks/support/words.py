"""Finds keywords in what people and agents write."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Chinese, Japanese and Korean put no space after a word, so their letters never extend one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_LETTER = f"[^\\W{_UNSPACED}]"


def _pattern(keyword: str) -> str:
    body = r"[\s-]+".join(map(re.escape, keyword.replace("-", " ").split() or [keyword]))
    if keyword[-1].lower() == "y":
        body = f"(?:{body}|{body[:-1]}ies)"
    is_letter = re.compile(_LETTER).match
    before = f"(?<!{_LETTER})" if is_letter(keyword[0]) else ""
    after = f"(?:e?s)?(?!{_LETTER})" if is_letter(keyword[-1]) else ""
    return before + body + after


def _stem(keyword: str) -> str:
    """What every form of the keyword starts with."""
    first_word = keyword.lower().replace("-", " ").strip().partition(" ")[0]
    return first_word[:-1]


def occurrences(keywords: Iterable[str], text: str) -> list[int]:
    """Where the keywords start: as whole words or their plurals, in any case."""
    folded = text.lower()
    # Compiling a pattern is slow, and most keywords are not there at all.
    likely = [word.strip() for word in keywords if _stem(word) in folded]
    return [match.start() for word in likely for match in re.finditer(_pattern(word), text, re.IGNORECASE)]
