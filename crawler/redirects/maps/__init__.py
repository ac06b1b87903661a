"""Reading a redirect map: old URLs, each with the new one that it should lead to."""
