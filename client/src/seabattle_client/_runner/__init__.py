"""What `Bot` and `seabattle-bot run` play by: one loop for any number of games."""
