"""Web search, which is off unless the user names a service."""
