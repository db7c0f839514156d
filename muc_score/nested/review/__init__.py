"""What a user decides about near misses: histories of rulings, and the questions of a review."""
