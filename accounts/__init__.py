"""Who is calling, and how the API talks to them. Knows nothing of games."""
