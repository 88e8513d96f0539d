"""Word documents and Rich Text Format."""
