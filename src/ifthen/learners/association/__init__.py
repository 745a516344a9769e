"""Frequent itemsets and association rules, and the classifiers that are made of them."""
