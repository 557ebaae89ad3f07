"""A flow for each route, named by the route's operation id in the OpenAPI document."""
