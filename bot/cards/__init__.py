"""Says things to people. Each card is a pure function of what it shows."""
