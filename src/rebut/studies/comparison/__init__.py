"""Five ways to answer the same questions from the same sources, and what each costs."""
