"""The server behind the web app: its HTTP API, and what guards it."""
