"""`bot train`: from corpora to a new current model."""
