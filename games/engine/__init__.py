"""The rules: frozen values and pure functions. Time and chance come in as arguments."""
