"""Running a crawl: from the settings to a store full of verdicts."""
