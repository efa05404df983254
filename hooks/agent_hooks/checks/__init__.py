"""Runs the project's checks, and tells which failures a session caused."""
