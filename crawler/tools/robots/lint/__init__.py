"""Find what is wrong with a robots.txt. `report.check_robots` is the way in."""
