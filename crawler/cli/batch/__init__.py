"""`sitecomb run`: several crawls, each in a process of its own."""
