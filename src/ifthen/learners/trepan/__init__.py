"""TREPAN: a small tree that imitates a black box."""
