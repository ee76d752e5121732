"""`bench`: whole games over HTTP, and what they cost."""
