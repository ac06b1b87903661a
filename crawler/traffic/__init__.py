"""What search engines did with the site, from the files that `sitecomb import` reads."""
