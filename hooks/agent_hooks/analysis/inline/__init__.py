"""Code that is given to an interpreter on the command line."""
