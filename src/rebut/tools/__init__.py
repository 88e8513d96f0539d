"""The tools that come with Rebut, and those that a user's configuration brings in."""
