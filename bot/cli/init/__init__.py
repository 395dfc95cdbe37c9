"""`muster init`. `wizard` is the way in."""
