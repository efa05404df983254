"""The built-in hooks, named after their scripts; the guards share one. `handle` turns an Event into a Verdict."""
