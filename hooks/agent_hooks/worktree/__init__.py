"""A checkout's fingerprint, whose change is whose, and what the files held before."""
