from core.problems import Meaning

CODES = {
    "invalid_credentials": Meaning(401, "The username or the password is wrong."),
    "account_required": Meaning(403, "Guests cannot do that. Sign up with this token to keep your games."),
    "sign_ups_closed": Meaning(403, "This site takes no sign-ups. Ask its operator."),
    "guests_off": Meaning(403, "This site has no guests. Sign in, or sign up."),
    "username_taken": Meaning(409, "That username is taken. Choose another."),
    "too_many_tokens": Meaning(409, "You have too many tokens. Revoke one."),
}
