"""The task for a user's own schema: declaring or inferring it, and scoring by it."""
