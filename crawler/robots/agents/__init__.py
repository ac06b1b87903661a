"""The well-known crawlers, and what a robots.txt lets each of them fetch."""
