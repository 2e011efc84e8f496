"""The simulations' own side: library routines and definitions, and never a formula that is being checked."""
