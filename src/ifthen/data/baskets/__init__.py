"""Baskets of items, from lists, matrices and files."""
