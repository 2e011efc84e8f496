"""Drawing sizes and values that satisfy the givens."""
