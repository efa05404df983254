"""The agent-hooks command. Each subcommand's module has `report`, which `--json` prints, and `display`."""
