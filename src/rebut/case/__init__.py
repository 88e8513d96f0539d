"""What is known about a question, and how it is weighed. Nothing here reads a file or calls a model."""
