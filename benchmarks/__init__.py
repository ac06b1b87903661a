"""Benchmarks of sitecomb beside its peers, and the demo site."""
