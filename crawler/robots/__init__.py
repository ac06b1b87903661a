"""Read, match, check and write robots.txt, as pure functions of bytes and values."""
