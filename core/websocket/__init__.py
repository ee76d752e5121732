"""The WebSocket. Each message becomes an HTTP request to the same views, so it has no rules of its own."""
