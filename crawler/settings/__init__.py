"""Every setting, defined once: each is a flag and a key of the config file."""
