"""MUC-4's conditions, verdicts and nodes, for the engine to align."""
