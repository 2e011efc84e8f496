"""How like a student's line is to a line of the rubric. All lines of a chain have one value, so forms decide."""
