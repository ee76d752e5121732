"""A package, so that the service and the browser stop as soon as its last test has run."""
