"""Plain data for the facts that are gathered only on request. Stored like `records.Facts`."""
