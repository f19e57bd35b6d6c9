"""Corpus cards, and the dialogues that this project wrote."""
