"""Relief feature scores, which see columns that matter only together."""
