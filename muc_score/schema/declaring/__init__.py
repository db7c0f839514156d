"""How a user's schema is declared or inferred, and how records become its nodes."""
