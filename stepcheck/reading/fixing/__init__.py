"""From wrong steps to corrected files. `rounds` is the way in."""
