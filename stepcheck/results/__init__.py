"""The result records. The terminal, JSON, LaTeX and HTML are all written from these."""
