"""When each page last changed: telling its edits from what changes by itself."""
