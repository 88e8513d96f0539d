"""The user's documents: finding them, reading them and searching them by keyword."""
