"""From the text of a document to its formulas: `source` finds them, and `syntax` parses each."""
