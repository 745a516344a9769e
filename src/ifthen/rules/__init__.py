"""Plain data and its meaning: schemas, conditions, models, matching and statistics."""
