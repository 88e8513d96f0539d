"""Sources that take the place of others, such as a corrected edition of a report."""
