"""One moment in an agent's lifecycle, the same for every host, and what is written down about it."""
