"""How each rule is holding: when it was said, where it is written, and what it needs."""
