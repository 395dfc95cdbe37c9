"""The words that every layer and adapter shares. Nothing here does I/O."""
