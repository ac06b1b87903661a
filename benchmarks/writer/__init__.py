"""The writer beside the `sitemap` package for Node.js."""
