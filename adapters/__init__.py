"""The places where the bot talks. `bot` finds them through entry points."""
