"""Feishu and Lark, over a webhook or the long connection."""
