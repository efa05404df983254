"""The text of a user's file."""


def decoded(content: bytes) -> str:
    """Windows PowerShell's `>` saves scripts and env files as UTF-16."""
    return content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
