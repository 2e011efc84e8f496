"""The value of each operator, a file for each topic."""
