"""Gives a JSON text a new value, leaving the spacing and the comments of all that stays."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from ..support.jsonio import without_comments
from .json_style import JsonStyle

_NOT_SPACE = re.compile(r"\S")
_REMOVED = object()
_PLAIN = JsonStyle(expands_lists=True)


@dataclass
class _Member:
    """An item of a list, or a key with its value. The numbers are places in the text."""

    key: str
    value: Any
    lead_start: int  # after the bracket or the member before it
    start: int
    value_start: int
    end: int


@dataclass
class _Pair:
    """An old member, if there was one, and what takes its place."""

    member: _Member | None
    value: Any
    key: str = ""


def rewritten(text: str, value: Any, style: JsonStyle = _PLAIN) -> str:
    """`style` settles what the text itself does not show."""
    line_end = style.line_end
    if "\n" in text:
        line_end = "\r\n" if "\r\n" in text else "\n"
    return _Editor(text.replace("\r\n", "\n"), style).with_value(value).replace("\n", line_end)


def comments_in(text: str) -> list[str]:
    pieces = re.findall(r'"(?:\\.|[^"\\])*"|(//[^\r\n]*|/\*.*?\*/)', text, re.DOTALL)
    return [piece for piece in pieces if piece]


class _Editor:
    def __init__(self, text: str, style: JsonStyle) -> None:
        self._text = text
        self._bare = without_comments(text)
        indented = re.search(r"\n([ \t]+)\S", text[self._skip_space(0) :])
        if indented and "\t" in indented[1]:
            style = replace(style, uses_tabs=True)
        elif indented:
            style = replace(style, uses_tabs=False, indent_width=len(indented[1]))
        self._style = style
        self._looks_formatted = not re.search(r'\{"|"[:,]"|\n\s*,', self._bare)

    def with_value(self, value: Any) -> str:
        start = self._skip_space(0)
        if start == len(self._text):
            comments = self._text.rstrip()
            return _after_comments(comments, self._style.dumped(value)) + "\n"
        old, end = json.JSONDecoder().raw_decode(self._bare, start)
        return self._text[:start] + self._edited(start, end, old, value, "") + self._text[end:]

    def _skip_space(self, at: int) -> int:
        found = _NOT_SPACE.search(self._bare, at)
        return found.start() if found else len(self._bare)

    def _edited(self, start: int, end: int, old: Any, new: Any, indent: str, beside: int = 0) -> str:
        if old == new and type(old) is type(new):
            return self._text[start:end]
        if type(old) is not type(new) or not isinstance(old, (dict, list)):
            return self._style.dumped(new, indent, beside)
        members = self._members(start, is_object=isinstance(old, dict))
        tail = self._text[members[-1].end if members else start + 1 : end - 1]
        pairs = _paired_by_key(members, new) if isinstance(new, dict) else _paired_in_order(members, new)
        contents = self._contents(pairs, tail, indent, isinstance(new, dict))
        was_one_line = "\n" not in self._text[start:end] and not comments_in(self._text[start:end])
        if was_one_line and "\n" in contents and self._looks_formatted:
            contents = self._contents(pairs, f"\n{indent}", indent, isinstance(new, dict), opens_up=True)
        return self._text[start] + contents + self._text[end - 1]

    def _members(self, opening: int, is_object: bool) -> list[_Member]:
        members: list[_Member] = []
        decode, at = json.JSONDecoder().raw_decode, opening
        while self._bare[at] not in "]}":
            start = self._skip_space(at + 1)
            if self._bare[start] in "]}":
                break
            key, value_start = "", start
            if is_object:
                key, key_end = decode(self._bare, start)
                value_start = self._skip_space(self._skip_space(key_end) + 1)
            value, end = decode(self._bare, value_start)
            members.append(_Member(key, value, members[-1].end if members else opening + 1, start, value_start, end))
            at = self._skip_space(end)
        return members

    def _lead(self, member: _Member) -> str:
        """The space and the comments before it, without the comma."""
        lead = self._text[member.lead_start : member.start]
        comma = self._bare.find(",", member.lead_start, member.start) - member.lead_start
        return lead[:comma] + lead[comma + 1 :] if comma >= 0 else lead

    def _contents(self, pairs: list[_Pair], tail: str, indent: str, is_object: bool, opens_up: bool = False) -> str:
        """`opens_up` gives each old member a line of its own."""
        inner = indent + self._style.step
        pieces, loose_comments = [], ""
        last_old = max((index for index, pair in enumerate(pairs) if pair.member), default=-1)
        for index, pair in enumerate(pairs):
            member, value = pair.member, pair.value
            if member and value is _REMOVED:
                within = comments_in(self._text[member.start : member.end])
                loose_comments = _after_comments(loose_comments, self._lead(member).rstrip())
                loose_comments += "".join(f"\n{inner}{comment}" for comment in within)
                continue
            comma = 1 if any(later.value is not _REMOVED for later in pairs[index + 1 :]) else 0
            if member:
                lead = f"\n{inner}" if opens_up else self._lead(member)
                name = self._text[member.start : member.value_start]
                beside = len(name) + comma
                body = name + self._edited(member.value_start, member.end, member.value, value, inner, beside)
            else:
                if index > last_old:  # a comment after the last old member stays beside it
                    loose_comments, tail = _after_comments(loose_comments, tail.rstrip()), f"\n{indent}"
                name = f"{json.dumps(pair.key, ensure_ascii=False)}: " if is_object else ""
                lead, body = f"\n{inner}", name + self._style.dumped(value, inner, len(name) + comma)
            pieces.append(_after_comments(loose_comments, lead) + body)
            loose_comments = ""
        ending = _after_comments(loose_comments, tail or (f"\n{indent}" if loose_comments else ""))
        return ",".join(pieces) + ending if pieces or ending.strip() else ""


def _after_comments(comments: str, following: str) -> str:
    """What follows a `//` comment must start a line."""
    return comments + ("\n" if comments and following and not following.startswith("\n") else "") + following


def _paired_by_key(members: list[_Member], new: dict[str, Any]) -> list[_Pair]:
    """Each old member with its new value, then the new members."""
    old_keys = {member.key for member in members}
    pairs = [_Pair(old, new.get(old.key, _REMOVED)) for old in members]
    return pairs + [_Pair(None, value, key) for key, value in new.items() if key not in old_keys]


def _paired_in_order(members: list[_Member], new: list[Any]) -> list[_Pair]:
    pairs: list[_Pair] = []
    matcher = SequenceMatcher(None, [json.dumps(old.value) for old in members], [json.dumps(item) for item in new])
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        olds, items = members[old_start:old_end], new[new_start:new_end]
        pairs += [_Pair(old, items[index] if index < len(items) else _REMOVED) for index, old in enumerate(olds)]
        pairs += [_Pair(None, item) for item in items[len(olds) :]]
    return pairs
