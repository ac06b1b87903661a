"""Telling others of a run: robots.txt, the user's command, IndexNow and Prometheus."""
