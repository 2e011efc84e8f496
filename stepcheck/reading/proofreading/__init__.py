"""Slips that a proofreader sees from the page, without working anything out. `rules.RULES` lists them."""
