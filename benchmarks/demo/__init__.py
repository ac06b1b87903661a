"""A small site that shows each kind of exclusion. Needs only the standard library."""
