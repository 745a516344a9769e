"""Estimators. Each one ends by producing a RuleSet."""
