"""From a rubric and a submission to marks: `rubrics`, then `alignment`, `scoring` and `answers`."""
