"""Hosted and embedded models behind one interface."""
