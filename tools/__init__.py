"""What an operator runs around the service: `serve`, which starts all of it, and `bench`, which loads it."""
