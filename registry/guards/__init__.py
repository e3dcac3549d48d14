"""Guards: commands and paths that a person attached to a rule, to stop a call that breaks it."""
