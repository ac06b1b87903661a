"""Search Console's performance and indexing exports, in any language."""
