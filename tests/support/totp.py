"""An authenticator app, from RFC 6238 alone."""

import hmac
import time
from base64 import b32decode


def code_for(key, steps_ahead=0):
    counter = int(time.time()) // 30 + steps_ahead
    mac = hmac.digest(b32decode(key), counter.to_bytes(8), "sha1")
    return f"{(int.from_bytes(mac[mac[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"
