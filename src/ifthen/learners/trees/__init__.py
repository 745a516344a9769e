"""Learners that grow a tree and read its paths as rules."""
