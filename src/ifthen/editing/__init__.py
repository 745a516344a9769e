"""Changing a finished model: its rules, its outcomes and its cut-off."""
