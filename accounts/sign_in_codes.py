"""The code with which a managed account signs in. Only its hash is kept."""

from unicodedata import normalize

from django.utils.crypto import salted_hmac

from accounts.site import CODE_ALPHABET
from core.ids import digest
from core.problems import bad_field

# 59 bits. With 100,000 codes in use, an address that guesses at the limit needs 100,000 years to hit one.
LENGTH = 12
GROUP = 4


def code_from(secret: str, account_id: str) -> str:
    """The same secret gives the same code, so a request that is sent again can be given its codes again."""
    number = int(salted_hmac(__name__, f"{account_id} {secret}", algorithm="sha256").hexdigest(), 16)
    base = len(CODE_ALPHABET)
    code = "".join(CODE_ALPHABET[number // base**place % base] for place in range(LENGTH))
    return "-".join(code[start : start + GROUP] for start in range(0, LENGTH, GROUP))


def bare(typed: str) -> str:
    """Without its spaces and dashes, in capitals. A whole link will do, too."""
    return "".join(filter(str.isalnum, normalize("NFKC", typed.rpartition("=")[2]))).upper()


def hash_of(typed: str) -> str:
    """What cannot be a code is refused with the reason, since a child must be able to mend it."""
    code = bare(typed)
    if strange := [character for character in code if character not in CODE_ALPHABET]:
        detail = f"No code has a {strange[0]} in it. Look at your card again."
        raise bad_field("sign_in_code", "invalid", detail)
    if len(code) != LENGTH:
        detail = f"A code has {LENGTH} letters and digits, and this has {len(code)}. Look at your card again."
        raise bad_field("sign_in_code", "invalid", detail)
    return digest(code)
