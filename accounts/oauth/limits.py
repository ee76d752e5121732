from core.rate_limits import Limit

LIMITS = {
    "device_codes": Limit(100, 600, "device codes for one address", vital=True),
    "user_codes": Limit(30, 600, "tries of a device's code from one account", vital=True),
    "user_codes_from_address": Limit(300, 600, "tries of a device's code from one address", vital=True),
}
