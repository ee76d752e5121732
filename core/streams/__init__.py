"""Streams and held requests, which wait with no thread or database connection.

Who may listen, and what a held request answers, come from the same views as any other request.
"""
