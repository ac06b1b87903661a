"""Getting responses, over HTTP or from a folder."""
