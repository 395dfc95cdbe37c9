"""`muster doctor`. `examine` is the way in; each other module checks one part, and changes nothing unasked."""
