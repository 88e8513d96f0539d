"""A stored run as a document, for the terminal, Markdown or HTML."""
