"""Guesses about a site that no standard settles: traps and soft 404s. Pure, with no I/O."""
