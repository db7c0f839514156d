"""What users call. It chooses the schema, and wires the other layers together."""
