"""Formatting results. Nothing here computes a score."""
