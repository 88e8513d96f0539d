"""The short test by which a small or unknown model earns the seats of clerk and judge."""
