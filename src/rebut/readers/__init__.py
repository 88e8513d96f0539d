"""Bytes to documents. This package imports nothing else of Rebut's.

`dispatch` chooses a reader. The reader fills a `Content` with paragraphs and tables, and `content.compose` makes that a
`Document`. `screening` then masks its secrets. Each reader works out how its text looks, and `visibility` judges it.
"""
