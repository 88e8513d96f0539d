"""Finding evidence, checking claims against it, and weighing it."""
