"""Exercises as people save them: tables of data, summary statistics, and options."""
