"""Clubs and classes: their members, and the accounts that their leaders make and manage."""
