"""Finding the successors of pages that are gone."""
