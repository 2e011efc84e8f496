"""What was handed in, by whom, and which part of it answers which question."""
