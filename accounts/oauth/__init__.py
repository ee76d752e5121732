"""OAuth 2, authorization code with PKCE only. A grant ends in an ordinary token."""
