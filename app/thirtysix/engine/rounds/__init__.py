"""Shared rounds: seating slips, the steps of a round, its clock, and its events."""
