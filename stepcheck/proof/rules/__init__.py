"""The laws of the operators, a file for each topic."""
