"""The web process's front: HTTP, and the ASGI application that passes each request on."""
