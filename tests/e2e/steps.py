"""What the scripted model does, in terms that no host owns. Paths are relative to the repo root.

A step may also be a function, which makes one of these from the text that the model was just given.
"""

from collections import namedtuple

Shell = namedtuple("Shell", "command")
Read = namedtuple("Read", "path")
Write = namedtuple("Write", "path content")  # Creates or overwrites.
Edit = namedtuple("Edit", "path old new")  # `old` must occur once.
Say = namedtuple("Say", "text")  # Ends the turn; later steps play only if a hook blocks the stop.
Subagent = namedtuple("Subagent", "prompt steps")  # The parent waits for it. No other text may hold its prompt.
Call = namedtuple("Call", "tool arguments namespace", defaults=[None])  # One host's own tool, called as it stands.
