"""Tells which HTTP requests are writes that others will see."""

from __future__ import annotations

from ..model.effects import HttpRequest

_LOOPBACK_NAMES = ("localhost", "0.0.0.0", "[::1]", "host.docker.internal")


def host_of(url: str) -> str:
    authority = url.split("://", 1)[-1].partition("/")[0].partition("?")[0]
    host_and_port = authority.rpartition("@")[2].lower()
    if host_and_port.startswith("["):  # IPv6
        return host_and_port.partition("]")[0] + "]"
    return host_and_port.partition(":")[0]


def is_loopback(host: str) -> bool:
    numeric = host.startswith("127.") and host.replace(".", "").isdecimal()
    return numeric or host in _LOOPBACK_NAMES or host.endswith(".localhost")


def is_graphql_query(url: str, payload: list[str]) -> bool:
    """A GraphQL read travels as a POST. One that cannot be seen may be a mutation."""
    text = "".join(" ".join(payload).replace("\\n", " ").replace('"', "").split())
    starts = ("query:query", "query:{", "query=query", "query={", "query:fragment", "query=fragment")
    if "{" not in text or not any(start in text for start in starts):
        return False
    if '"query":{' in "".join(payload) and "graphql" not in url.lower():
        return False  # a JSON object, as a search engine takes
    return not any(f"{before}mutation" in text for before in (":", "=", "}"))


def request_effect(method: str, url: str, payload: list[str]) -> HttpRequest | None:
    method = method.upper()
    if method in ("GET", "HEAD", "OPTIONS") or is_loopback(host_of(url)):
        return None
    if method == "POST" and is_graphql_query(url, payload):
        return None
    return HttpRequest(method, url, host_of(url), payload)
