"""An account's mail address, and the links that are sent to it."""
