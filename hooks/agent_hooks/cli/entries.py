"""Whether an entry of ours that the user has changed still does its job."""

from __future__ import annotations

import re
from typing import Any

from ..hosts import Host
from ..layout import SCRIPTS


def covers(host: Host, actual: object, intended: str) -> bool:
    """Whether a matcher still selects a tool of each kind that ours names."""
    matcher = str(actual or "*")
    if matcher == "*":
        return True
    tools = [re.sub(r"\.[*+]", "x", name) for name in intended.strip("^()$").split("|")]
    if host.exact_name_matchers and re.fullmatch(r"[\w|,]+", matcher):
        return set(tools) <= set(re.split("[|,]", matcher))
    try:
        return all(re.search(matcher, tool) for tool in tools)
    except re.error:
        return False


def has_time_for(host: Host, handler: dict[str, Any], script: str) -> bool:
    """Whether the host waits until the script's own deadline."""
    second = host.handler("", 1)[host.timeout_key]
    timeout = handler.get(host.timeout_key)
    return isinstance(timeout, (int, float)) and timeout > SCRIPTS[script].deadline * second
