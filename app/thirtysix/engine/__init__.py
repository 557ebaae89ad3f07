"""What runs: the batch writer, the round clock and the event feed."""
