"""The requests behind `check` and `robots`."""
