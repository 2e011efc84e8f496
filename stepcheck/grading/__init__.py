"""Marking a class: a verified rubric, each student's route through it, and the marks that follow."""
