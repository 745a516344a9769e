"""Models written down and read back: one module for each format."""
