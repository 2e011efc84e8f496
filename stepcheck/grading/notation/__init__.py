"""Reading a rubric and an answer in the same names. Nothing is judged here."""
