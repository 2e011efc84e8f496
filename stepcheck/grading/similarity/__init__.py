"""Comparing the forms of two lines, to tell which milestone a line is and whether it shows work."""
