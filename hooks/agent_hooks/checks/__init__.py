"""Runs the project's checks, and tells which failures a session caused.

Start at `review`. It gets a result from `running`, which reuses a stored one or has `process` start the command and
`output` read what it prints. After a failure, `baseline/` finds out what failed without the session's changes.
`reports` puts the outcome into words.
"""
