"""`ifthen.read_baskets`. It is here because a table's items are conditions."""
