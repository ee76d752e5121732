"""What staff do. Each action checks their authority, and writes its audit entry, in its own transaction."""
