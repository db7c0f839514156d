"""MUC-4: its schema, and all that is particular to it."""
