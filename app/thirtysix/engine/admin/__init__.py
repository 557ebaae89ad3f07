"""Changes that no player makes: to the tables, and to the whole store."""
