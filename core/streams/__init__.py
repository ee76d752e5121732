"""The web process's front: it holds streams and waiting requests with no thread or database connection.

Who may listen, and what a held request answers, come from the same views as any other request.
"""
