"""HTTP: routes, request models, problems and access."""
