"""What the scripted model does, in terms that no host owns. Paths are relative to the repo root."""

from collections import namedtuple

Shell = namedtuple("Shell", "command")
Read = namedtuple("Read", "path")
Write = namedtuple("Write", "path content")  # Creates or overwrites.
Edit = namedtuple("Edit", "path old new")  # `old` must occur once.
Say = namedtuple("Say", "text")  # Ends the turn; later steps play only if a hook blocks the stop.
