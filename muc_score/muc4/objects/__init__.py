"""The nested model, and conversion between it and flat templates."""
