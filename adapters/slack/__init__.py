"""Slack: mentions, direct messages, a slash command and taps come in, and Block Kit cards go out."""
