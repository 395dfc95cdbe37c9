"""What the adapters for Feishu, DingTalk, WeCom and Slack share. Each of the four has the same files:

chat.py         the `Chat` port, which puts the others together
settings.py     its keys in the configuration
payloads.py     the shapes of what the platform sends
webhook.py      takes payloads over HTTP, and verifies them
socket_mode.py  takes payloads over a WebSocket
inbound.py      turns a payload into a `Message` or a `Tap`
cards.py        draws a card, within the platform's limits
api.py          calls the platform, and classifies its errors
sending.py      keeps track of what was sent (only DingTalk and WeCom need to)
"""
