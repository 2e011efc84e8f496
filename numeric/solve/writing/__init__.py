"""The key and the checked answers, as a page and as JSON."""
