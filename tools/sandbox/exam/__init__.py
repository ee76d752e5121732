"""`check-client`: it plays seat 1 against a builder's program, causes trouble, and judges what follows."""
