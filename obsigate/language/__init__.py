"""French and English: dates, promises, names and masking. Pure functions, no model."""
