"""Showing a simulation's report: in the terminal, as data files, and as a page with plots."""
