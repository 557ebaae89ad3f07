"""The audit: every player's proof, and every row of the store against those proofs."""
