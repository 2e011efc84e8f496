"""Untrusted LaTeX is parsed into a tree of allowed parts, and only that tree is ever printed."""
