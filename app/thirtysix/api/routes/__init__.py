"""One module of routes for each topic."""
