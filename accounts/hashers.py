from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """OWASP's minimum. Django's 100 MiB on eight threads would stall games while a class signs in."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
