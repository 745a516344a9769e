"""CN2: rules found by beam search."""
