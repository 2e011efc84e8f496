"""Students' numbers, checked against the key and against their own earlier stages."""
