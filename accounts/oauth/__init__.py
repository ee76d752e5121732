"""OAuth 2, by authorization code with PKCE, or by device code. A grant ends in an ordinary token."""
