"""The library: what `crawler` exports, and what the command is a thin layer over."""
