"""Users, how they sign up and in, and their API tokens."""
