"""Finding evidence, and checking claims against it."""
