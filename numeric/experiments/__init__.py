"""One module for each bundled derivation, of the same name. Each holds an `experiment`."""
