"""The calls that a bot needs, in plain types. None looks at the working directory."""
