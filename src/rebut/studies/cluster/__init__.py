"""Studies on many machines. Temporal says who does what; all else is in the store."""
