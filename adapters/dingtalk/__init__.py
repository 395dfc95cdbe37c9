"""DingTalk: messages and clicks come in over Stream or a webhook, and template cards go out over REST."""
