"""What every request passes, whatever its route: middleware, and limits on connections."""
