"""`muster run` and `muster chat`: clients of the HTTP API, with no access of their own to anything."""
