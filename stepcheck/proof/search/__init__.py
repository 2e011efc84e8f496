"""Searches for a proof: signs, inequalities, squares and case splits."""
