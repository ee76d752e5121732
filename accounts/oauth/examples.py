"""An example of each operation, for the schema."""

from core.api.examples import NOW, Example, page


def examples() -> dict[str, Example]:
    app = {"name": "Periscope", "redirect_uris": ["http://127.0.0.1/callback"], "device_grant": False}
    registered = {"id": "T0aKe6vDy3Xg", "client_id": "T0aKe6vDy3Xg", **app, "created_at": NOW}
    return {
        "create_app": Example(app, registered),
        "list_apps": Example(reply=page(registered)),
        "delete_app": Example(),
    }
