"""What every subject needs and none owns. It imports no game and no account."""
