"""The one policy: effects and facts in, findings out. Only facts.py and repo_facts.py look at the disk or ask git."""
