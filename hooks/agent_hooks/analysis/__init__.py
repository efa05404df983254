"""Works out a tool call's effects. No part of a call is ever executed.

bash/ follows a command as the shell would, and hands each program in it to programs/, which knows nothing of
shells. windows/ does the same for PowerShell and cmd, inline/ reads code given to an interpreter, and scripts/ reads
the project's scripts and recipes. They meet in `Call`, and all add to one `CommandLine`. Start at tool_calls.py.
"""
