"""The routes that a student's lines make from the start, and the marks that each earns."""
