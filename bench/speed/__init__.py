"""Speed beside postgresql-hll and Redis, measured in one run."""
