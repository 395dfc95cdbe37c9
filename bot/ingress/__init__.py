"""The HTTP edge: bound each request, hand it to its platform's adapter, and answer what that says."""
