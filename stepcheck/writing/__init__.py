"""Everything that people see. Results are described once as a `page`, and rendered for each medium."""
