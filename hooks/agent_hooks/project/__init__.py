"""The project that a hook works for: its root, its config, what each path is to it, its state and its logs."""
