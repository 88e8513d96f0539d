"""LibreOffice's texts, sheets and presentations. All three read their paragraphs with `odt.TextReader`."""
