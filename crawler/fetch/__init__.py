"""Getting responses, and the unit of work that turns a URL into a record."""
