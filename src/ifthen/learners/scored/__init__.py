"""Scored rules: each adds points, and the total gives the probability or the number."""
