"""Tools that know nothing of agents: paths, globs, git, JSON, masking, errors and limits."""
