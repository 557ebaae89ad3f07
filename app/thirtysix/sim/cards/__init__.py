"""What the card games share: cards, the shoe, and the scoring of hands."""
