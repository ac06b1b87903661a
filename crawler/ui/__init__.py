"""`sitecomb ui`: the report's front end with a server as its source, and the views that act."""
