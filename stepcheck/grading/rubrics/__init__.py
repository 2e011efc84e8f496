"""From a TOML file, a derivation or a model solution to verified `Question`s."""
