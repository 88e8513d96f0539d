"""How seats get at the sources: whole, as a shared prefix, or by search."""
