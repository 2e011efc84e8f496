"""Tables of marks: the instructor's own, and those of a course site."""
