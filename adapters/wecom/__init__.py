"""WeCom's AI bot: mentions, direct messages and taps come in, and markdown and template cards go out."""
