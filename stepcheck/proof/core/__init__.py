"""Normal forms, what is known in a case, and rewriting by it."""
