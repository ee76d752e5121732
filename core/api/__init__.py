"""The API's conventions, which every route shares."""
