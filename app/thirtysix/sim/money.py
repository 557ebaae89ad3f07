"""Users and strategies count in units. The engine counts in hundredths, which are exact."""

# With these bounds no sum of hundredths overflows, and a float holds each of them exactly.
MOST_UNITS = 10**12
LARGEST_BET = 10**9


def hundredths(units: float) -> int:
    """To the nearest hundredth, for an amount that is not negative."""
    return int(units * 100 + 0.5)


def money_text(amount: float) -> str:
    """Hundredths as units, with decimals only where they are needed."""
    return f"{amount / 100:.2f}".removesuffix(".00")
