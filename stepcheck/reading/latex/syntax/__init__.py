"""From the tokens of a formula to untyped syntax trees."""
