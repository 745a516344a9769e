"""Negative selection: rules that describe where normal rows are not."""
