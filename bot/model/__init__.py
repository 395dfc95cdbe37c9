"""The types and ports that every layer and adapter shares. Nothing here knows a network or a database."""
