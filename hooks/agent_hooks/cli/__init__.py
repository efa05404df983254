"""The agent-hooks command. No hook imports it."""
