"""Who is calling, and what all routes share: errors, limits and the link to Redis."""
