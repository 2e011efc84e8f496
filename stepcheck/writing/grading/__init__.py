"""Feedback sheets, the class's overview, gradebooks and marking schemes."""
