"""The belief graph: what is believed, on what evidence, and what is still unknown."""
