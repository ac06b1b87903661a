"""Reading the facts that only the audit needs."""
