"""Auditing a draft. Start with `protocol.py`."""
