"""Setting a crawl against another one, or against an export: `diff --against` and `--baseline`."""
