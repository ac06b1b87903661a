"""The decisions: what to fetch, what to list, how fast to go, when to hold back. No I/O."""
