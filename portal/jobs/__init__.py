"""Background work of every kind."""
