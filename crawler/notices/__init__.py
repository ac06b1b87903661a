"""Telling the owner how a run went: --notify and --heartbeat."""
