"""The bundled results in numbers: their simulations, and the rules applied to data."""
