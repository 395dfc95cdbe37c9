"""The words that every layer and adapter shares. Nothing here knows a network or a database."""
