"""A run of `grade` over a class: it drives `grading` and `writing`, and keeps the output folder."""
