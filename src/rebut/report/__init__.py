"""A stored run as a document, for the terminal, Markdown, HTML, Word, PDF or a workbook."""
