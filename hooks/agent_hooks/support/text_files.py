"""The text of a user's file."""


def decoded(content: bytes) -> str:
    """Windows PowerShell's `>` saves scripts and env files as UTF-16."""
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    return content.decode(encoding, "replace").removeprefix("\ufeff")
