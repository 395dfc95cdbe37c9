"""`muster doctor`. `command` is the way in. `examine` runs the other modules, which change nothing unasked."""
