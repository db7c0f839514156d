"""MUC-4's classes of error, and the mismatches that people rule on."""
