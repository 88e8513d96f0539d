"""Web pages, and the HTML inside emails, chats and Markdown. Start with `page`."""
