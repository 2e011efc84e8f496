"""From formulas to verdicts: what is a step, what is in force, and when a step may be accused."""
