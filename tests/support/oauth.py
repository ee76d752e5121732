"""An app and its user, going through OAuth by hand."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from html.parser import HTMLParser

import httpx

from tests.support.players import PASSWORD, Player, ok


def challenge_of(verifier):
    return urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")


VERIFIER = "v" * 50
CHALLENGE = challenge_of(VERIFIER)
REDIRECT = "http://127.0.0.1:5555/callback"
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
APP = {"name": "<i>Periscope</i>", "redirect_uris": ["http://127.0.0.1/callback", "https://app.example/back"]}


def hidden_fields(page):
    fields = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if (found := dict(attributes)).get("type") == "hidden":
                fields[found["name"]] = found.get("value", "")

    Reader().feed(page.text)
    return fields


def sign_in(browser, username):
    page = browser.get("/oauth/sign-in")
    browser.post(page.url, data={**hidden_fields(page), "username": username, "password": PASSWORD})


def answer_device(browser, address, **form):
    page = browser.get(address)
    assert page.status_code == 200, page.text
    return browser.post(page.url, data={**hidden_fields(page), **form}, follow_redirects=True)


class Flow:
    """Ada, signed in in her browser, and an app of Bob's."""

    def __init__(self, api, client_id):
        self.http, self.client_id = api.http, client_id
        sign_in(self.http, "Ada")

    def ask(self, **changes):
        asked = {
            "client_id": self.client_id,
            "response_type": "code",
            "redirect_uri": REDIRECT,
            "scope": "play",
        }
        asked |= {"state": "s", "code_challenge": CHALLENGE, "code_challenge_method": "S256", **changes}
        return self.http.get("/oauth/authorize", params={k: v for k, v in asked.items() if v is not None})

    def answer(self, page, **form):
        if page.status_code == 200:
            page = self.http.post(page.url, data={**hidden_fields(page), **form})
        return httpx.URL(page.headers["Location"]).params

    def code(self, **changes):
        return self.answer(self.ask(**changes), allow="true")["code"]

    def exchange(self, code, **changes):
        form = {"grant_type": "authorization_code", "client_id": self.client_id, "redirect_uri": REDIRECT}
        return self.http.post(
            "/oauth/token", data={**form, "code": code, "code_verifier": VERIFIER, **changes}
        )

    def revoke(self, token, **changes):
        return self.http.post("/oauth/revoke", data={"client_id": self.client_id, "token": token, **changes})

    def player(self, **changes):
        return Player(self.http, ok(self.exchange(self.code(**changes)))["access_token"])


def refusal(response):
    return response.status_code, response.json()["error"]
