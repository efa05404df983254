"""A checkout's fingerprint, and which changes are a session's own."""
