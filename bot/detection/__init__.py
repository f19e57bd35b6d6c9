"""The breakdown detector: how likely people are to find a reply fine, odd or broken."""
