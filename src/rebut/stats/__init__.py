"""Ratings and intervals. Pure functions of their inputs."""
