"""The state file, and the frontier in it."""
