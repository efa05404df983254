"""Puts the hooks into a repo and its hosts' settings, takes them out, and examines them there."""
