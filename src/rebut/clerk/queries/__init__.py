"""Read-only SQL over the stored tables: their cells as numbers, their total rows, and the rows that a query used."""
