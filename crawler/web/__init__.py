"""The audit as a page that opens from disk: fixed files in `assets`, and data written for it."""
