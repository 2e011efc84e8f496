"""Cues and givens that a document says in words."""
