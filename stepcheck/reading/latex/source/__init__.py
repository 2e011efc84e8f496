"""From a file to its prose and formulas, with their places."""

SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", ".md", ".markdown", ".txt", ".rmd", ".qmd", ".ipynb", ".rst")
"""The endings of the documents that are read, in lower case."""
