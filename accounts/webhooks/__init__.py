"""Each event of an account's log, POSTed to the addresses that it has asked for."""
