"""From bytes to records: text, JSON, folders and settings."""
