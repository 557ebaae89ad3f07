"""One module per action: given state and a command, a refusal or a signed entry.

Pure: no I/O, clock or randomness. An action changes the player that it is given, so the caller
passes a copy and keeps it only if the action returns.
"""
