"""Examines the installs that serve a repo, for `doctor`. It starts in installs.py."""
