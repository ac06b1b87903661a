"""Running commands, measuring them and printing the figures."""
