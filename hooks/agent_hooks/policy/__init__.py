"""The one policy that judges every tool call's effects."""
