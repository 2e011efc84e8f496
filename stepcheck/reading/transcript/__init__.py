"""Reading without judging: statements under givens, and a document's steps in their notation."""
