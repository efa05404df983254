"""Follows a PowerShell command as PowerShell would. `walker.run_powershell` is the way in."""
