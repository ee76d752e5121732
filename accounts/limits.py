from core.rate_limits import Limit

LIMITS = {
    "sign_in_codes": Limit(1200, 600, "sign-in codes from one address", vital=True),
    "password_checks": Limit(600, 600, "passwords from one address", vital=True),
    "wrong_passwords": Limit(10, 300, "wrong passwords for one name from one address", vital=True),
}
