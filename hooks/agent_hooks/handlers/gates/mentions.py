"""Tells a request or a claim from a mere mention. A keyword counts unless its sentence shows otherwise."""

from __future__ import annotations

import re

_SENTENCE_END = re.compile(r"[.!?;](?=\s|$)|[\n。！？；]")
# "Where do we verify the signature?"
_ASKS_ABOUT = re.compile(
    r"(?i)^\W*(?:(?:and|so|also|please|can you|could you)\W+)*"
    r"(?:what|where|how|why|when|which|who|does|do (?:we|i|they)|is|explain|describe|document|tell me|show me)\b"
    r"|什么|什麼|哪里|哪裡|哪儿|哪個|哪个|怎么|怎麼|如何|为何|為何|是啥"
)
# "Explain the change, then verify it"
_GOES_ON_TO_ASK = re.compile(r"(?i)(?:\b(?:you|please|then)|, and|[,:，请請]|然[后後]|[并並再])\s*$")
# What stands before a mere mention: "the audit", "npm audit", "don't verify", "a function to verify"
_LEADS_TO_A_MENTION = re.compile(
    r"(?i)(?:\b(?:the|an?|this|(?<!after )that|which|our|your|its|"
    r"(?<!can )(?<!could )we|it|they|add|set|rename|must|"
    r"(?<!\w)that can|need to(?<=no need to)|not|never|don['’]t|without|"
    r"npm|pnpm|yarn|bun|cargo|pip|bundle|composer|mvn|mod|gpg|openssl)\s+|[-_./]|不要|不用|的|身份|邮箱|郵箱|健康|类型|類型|[左右]|居中)$"
    r"|\b(?:function|method|code|endpoint|helper|script|way|step|test|used|logic|middleware)s? to\s+$"
)
# "Run an audit"
_LEADS_TO_AN_ORDER = re.compile(r"(?i)\b(?:do|run|perform|conduct|start|finish|need|want)\s+(?:an?|the)\s+$")
# "verify_token(", "audit log"
_PART_OF_A_NAME = re.compile(
    r"(?i)^[\w-]+(?:[(_=]|\.\w|\s+(?:log|logging|flow|trail|table|event|record|function|method|endpoint|button|page|command|flag)s?\b)"
    r"|^..[码碼器]|^..(?:函[数數]|[逻邏][辑輯]|模[块組]|[邮郵]件|[规規][则則]|接口|方式)"
)
_IS_ITSELF_A_QUESTION = re.compile(r"(?i)are you sure|你[确確]定|改好了")
# "Not all tests pass", "make sure all tests pass"
_HEDGE = re.compile(
    r"(?i)(?:\b(?:not|cannot|if|until|once|whether|unless|make sure|ensure|should|must|needs?|want|hope|so that|"
    r"(?:check|confirm|verify|see) that|to confirm|only after|provided|when)\b"
    r"|n['’]t\b|未|沒|没|是否|[确確]保|如果|[请請]|需要)[\w ]{0,20}$"
)


def is_request(text: str, start: int) -> bool:
    before, after = _sentence_around(text, start)
    if _is_quoted(text, start):
        return False
    if _IS_ITSELF_A_QUESTION.match(after) or _LEADS_TO_AN_ORDER.search(before):
        return True
    is_first_word = before.strip() in ("", "帮我", "幫我")  # or follows "help me"
    is_asked_about = _ASKS_ABOUT.search(before + after) and not _GOES_ON_TO_ASK.search(before) and not is_first_word
    return not (is_asked_about or _LEADS_TO_A_MENTION.search(before) or _PART_OF_A_NAME.match(after))


def is_claim(text: str, start: int) -> bool:
    before, after = _sentence_around(text, start)
    is_hedged = _HEDGE.search(before.rpartition(" and ")[2])
    is_still_to_do = before.endswith("[ ] ") or re.match(r"....[后後]", after)  # 验证完成后: "once it is verified"
    is_question = after.endswith(("?", "？"))
    return not (is_hedged or is_still_to_do or is_question or _is_quoted(text, start))


def _sentence_around(text: str, start: int) -> tuple[str, str]:
    """The part of the sentence before the keyword, and the part from the keyword on."""
    rest = text[start : start + 300]
    end = _SENTENCE_END.search(rest)
    return _SENTENCE_END.split(text[max(start - 300, 0) : start])[-1], rest[: end.end()] if end else rest


def _is_quoted(text: str, start: int) -> bool:
    line = text[:start].rpartition("\n")[2]
    is_open = line.endswith(" '") or any(
        line.count(opening) > line.count(closing) for opening, closing in ("“”", "「」")
    )
    return is_open or any(count % 2 for count in (text.count("```", 0, start), line.count("`"), line.count('"')))
