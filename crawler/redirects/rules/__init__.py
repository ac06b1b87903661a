"""Turning a redirect map into a web server's rules. No URL is ever read as their syntax."""
