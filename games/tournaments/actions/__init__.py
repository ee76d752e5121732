"""What organisers and entrants do. Staff actions call the same functions."""
