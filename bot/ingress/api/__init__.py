"""`/api/v1/`: the way in for scripts, `muster run` and `muster chat`."""
