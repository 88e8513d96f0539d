"""What every format runs on: seats, prompts, retries, the budget and replay."""
