"""The options of the built-in formats. They stand apart from the protocols, so that `--help` need not load those."""
