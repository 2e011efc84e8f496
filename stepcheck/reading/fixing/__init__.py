"""From wrong steps to corrected files: `rounds` finds and verifies the fixes, `splicing` makes each in the text."""
