"""Where the unit of work runs. Runners carry jobs and records, and decide nothing."""
