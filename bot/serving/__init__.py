"""`bot run`: what every chat platform shares."""
