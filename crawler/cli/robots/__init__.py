"""The three things that `sitecomb robots` does."""
