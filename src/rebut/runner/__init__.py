"""Assembles one run from what the user asked for, and runs, resumes or rejudges it."""
