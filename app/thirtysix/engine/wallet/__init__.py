"""The seamless wallet: the operator holds the money, and we debit and credit it bet by bet."""
