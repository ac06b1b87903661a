"""The verdicts that no page can get alone, since they rest on what other pages answered."""
