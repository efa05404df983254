"""Looks inside the scripts and recipes that a command starts. They are read, and never run."""
