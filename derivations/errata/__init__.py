"""The faults of the lecture notes, in the notes' own letters and in the order of their lines.

Each list belongs to the derivation of the same name. An erratum stands on its own givens, since the notes
and the derivations use some letters differently.
"""
