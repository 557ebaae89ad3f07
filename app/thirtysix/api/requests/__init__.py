"""The form of each request body. Keys are checked later, against the table that they are for."""
