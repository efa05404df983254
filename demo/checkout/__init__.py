"""A small checkout. All money is in integer cents."""
