"""What changed on each page, and when: its status, verdict, title and so on, and robots.txt."""
