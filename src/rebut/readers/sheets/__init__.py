"""Excel workbooks, and the `Sheet` that every spreadsheet's reader fills."""
