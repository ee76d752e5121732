"""The staff API. It is made from the admin's pages and the declared actions, and has no rule of its own."""
