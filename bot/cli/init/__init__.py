"""`muster init`. `command` and `wizard` are the way in."""
