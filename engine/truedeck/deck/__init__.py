"""What a lecturer writes, and the plain data that it resolves to."""
