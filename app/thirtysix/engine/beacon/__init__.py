"""drand beacons for beacon tables: the chain, its relays, and what they say of the time."""
