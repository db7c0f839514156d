"""What is being extracted: types of object, their slots, and the nodes that hold the values."""
