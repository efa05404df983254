"""Bash: parse, expand, then walk the command as the shell would."""
