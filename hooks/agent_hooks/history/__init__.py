"""Keeps what git does not have, notices when it is lost, and brings it back. docs/undo.md is its contract."""
