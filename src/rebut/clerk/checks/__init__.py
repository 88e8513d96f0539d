"""What code alone can check of a claim or of prose: citations, quotations, figures and sums."""
