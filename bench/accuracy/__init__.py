"""A seeded study of the estimators, run by scripts/accuracy."""
