"""What staff may see and do. Of a live game they see what a spectator would."""
