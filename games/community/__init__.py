"""Players finding each other and being left in peace: preferences, blocks, follows, reports and search."""
