"""PowerPoint decks, and what every deck's reader shares."""
