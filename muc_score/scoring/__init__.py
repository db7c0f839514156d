"""Judging fills, aligning them, and counting the outcome."""
