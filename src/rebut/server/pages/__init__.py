"""The web app's pages, built from `frontend/` into `static/`, and what they read about a run."""
