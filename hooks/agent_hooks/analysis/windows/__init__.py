"""PowerShell and cmd, and the paths and command lines of Windows."""
