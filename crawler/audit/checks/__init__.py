"""The checks, a theme to a file, each beside the query and the fact that only it needs."""
