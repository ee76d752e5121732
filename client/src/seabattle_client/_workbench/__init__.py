"""`seabattle-bot`: starting a bot, measuring it, watching it and running it."""
