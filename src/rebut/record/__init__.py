"""What a run leaves behind: its events, calls, sources and result, and the store that holds them."""
