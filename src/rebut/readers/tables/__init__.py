"""From cells as they lie to named values. `grids.arrange` is the way in, and `boxes` serves files of paragraphs."""
