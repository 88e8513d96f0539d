"""Emails and mailboxes. Start with `messages`."""
