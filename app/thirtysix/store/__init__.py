"""The schema, its migrations, and the queries. One code path serves SQLite and PostgreSQL."""
