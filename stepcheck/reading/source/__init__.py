"""From a file to its prose and formulas, with their places."""
