"""Reading figures out of text, and comparing those of a claim with those of its sources."""
