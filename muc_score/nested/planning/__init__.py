"""Deciding how each field is scored, from a declared schema, the user's settings and the gold."""
