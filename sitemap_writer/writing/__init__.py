"""From a stream of entries to files that replace the old ones atomically."""
