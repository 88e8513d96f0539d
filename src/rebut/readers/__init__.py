"""Bytes to documents. `dispatch` is the way in. This package imports nothing else of Rebut's."""
