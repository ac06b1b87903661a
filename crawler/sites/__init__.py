"""Several sites, each with its own config: finding the configs, and each site's status."""
