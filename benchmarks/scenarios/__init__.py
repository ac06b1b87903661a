"""One module a scenario; each prints its figures beside its targets."""
