"""The list of sites, what changed, and comparisons."""
