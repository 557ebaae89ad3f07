"""A regular package, so that no installed one named `tests` can stand in for it."""
