"""`bot text`: models of plain text, on the same network, loop and decoder as chat."""
