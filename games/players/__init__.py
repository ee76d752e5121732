"""An account as a player: signing up, profiles, and downloading or deleting all that is held about one."""
