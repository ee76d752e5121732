"""The API's conventions, which every route shares, and the routes for tokens and passwords."""
