"""What every layer shares: schemas, trees of nodes, verdicts, errors, limits and long jobs."""
