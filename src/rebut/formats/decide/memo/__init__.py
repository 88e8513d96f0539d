"""The memo of a decision: its first page, its footnotes and its appendix. Start with `page.py`."""
