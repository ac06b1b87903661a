"""Read and match robots.txt, as pure functions of bytes and values."""
