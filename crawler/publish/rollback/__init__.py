"""Going back to the publish before: its files, and what the state knew of them."""
