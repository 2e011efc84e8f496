"""How like a student's line is to a line of the rubric. Their forms decide, not their values."""
