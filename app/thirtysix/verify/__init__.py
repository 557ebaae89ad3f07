"""Checking the house: one draw, or from a player's receipts every pocket, payout and balance.

`examine` checks all that one receipt can show by itself, so any number of processes may run it.
A `Ledger` then takes the receipts in order, and checks each against those before it.
"""
