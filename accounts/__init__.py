"""Who is calling, and telling them things."""
