"""`bench`: whole games over HTTP or the socket, and what they cost."""
