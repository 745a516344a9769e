"""Learners that cover one class after another with grown and pruned rules."""
