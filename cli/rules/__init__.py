"""The page of rules, in words that the terminal and the report share."""
