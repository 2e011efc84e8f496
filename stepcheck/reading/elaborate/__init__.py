"""From syntax trees to shaped terms: what names mean, and which shapes fit.

1. `usage` looks once at all the formulas of a section, and `symbols` decides from that what each name is.
2. `elaboration` reads one statement into a `PreTerm`, and gathers its rules for shapes in `Constraints`.
   `expressions`, `products` and `operators` dispatch on the syntax, and `rules` has each topic's notation.
3. `shape_inference` solves the rules. With the solution, a `Setting` builds the pre-term into a term.
"""
