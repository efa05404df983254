"""Judges effects by the rules. What a rule needs to know of the disk or of git, it asks facts.py."""
