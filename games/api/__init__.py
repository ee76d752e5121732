"""The API as a whole: its list of routes, its index and its schema. Each subject has its own views."""
