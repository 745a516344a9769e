"""Problem transformations: several labels become one or more problems with classes."""
