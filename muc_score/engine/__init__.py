"""Aligning two trees of objects, and counting the outcome. Nothing here knows any task."""
