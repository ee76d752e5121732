from core.rate_limits import Limit

LIMITS = {
    "password_checks": Limit(600, 600, "passwords from one address", vital=True),
    "wrong_passwords": Limit(10, 300, "wrong passwords for one name from one address", vital=True),
}
