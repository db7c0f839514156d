"""Building trees by a plan, and the rules by which the engine pairs and grades them."""
