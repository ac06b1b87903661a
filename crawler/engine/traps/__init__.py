"""Ending the parts of a site that never end, by what their pages bring and not by their look."""
