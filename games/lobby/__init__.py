"""Tables, challenges, rematches and lists of games."""
