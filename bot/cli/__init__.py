"""The `muster` command. `main` lists its commands, and each module declares their options beside their work."""
