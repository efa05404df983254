"""The built-in hooks. Each module's `handle` takes an Event and returns a Verdict."""
