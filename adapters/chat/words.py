"""All that the chat adapters themselves say to people. Where no card tells the language, they say it in both."""

# The database is down. Each platform's people have a different way to try again.
FEISHU_TAP_LOST = "未能记录，请再点一次。That was not recorded. Tap again."
DINGTALK_TAP_LOST = "That was not recorded. Please try again. 操作未能记录，请重试。"
WECOM_TAP_LOST = "没能记录，请刷新后重试。That was not recorded. Tap ↻, then try again."
SLACK_TAP_LOST = "That tap was not saved. Please tap again. 操作未保存，请再点一次。"
MESSAGE_LOST = "没能记录，请再发一次。That was not recorded. Please send it again."

TYPE_CONFIRM = (
    "飞书没有带上方案版本，请发送“确认”和卡片上的编号。"
    'Feishu did not say which revision you saw. Type "confirm" and the reference on the card.'
)
TYPE_INSTEAD = "未能识别这次点击，请改用文字。That tap came incomplete. Type it instead."
# A slash command also arrives from places where the bot cannot post, and nothing in it tells them apart.
COMMAND_RECEIPT = (
    "No answer here? Invite me to this channel, or look in our direct messages.\n"
    "没有回复？请邀请我加入本频道，或查看私信。"
)

PHASES = {
    "en": {"before": "before", "during": "during", "after": "after"},
    "zh": {"before": "之前", "during": "期间", "after": "之后"},
}
REPLACED = {"en": "This card was replaced by {}, below.", "zh": "此卡片已被下方的 {} 取代。"}
NO_BUTTONS = {
    "en": "This message can have no buttons. Tap Refresh on the earlier card, or mention me and type:",
    "zh": "这条消息无法带按钮。请点之前卡片上的「刷新」，或者提及我并输入：",
}
TOO_LONG_TO_CONFIRM = {
    "en": "This plan is too long to show whole, so it has no Confirm. Reject it, and ask in fewer words.",
    "zh": "计划太长，无法完整显示，因此没有「确认」。请驳回后用更短的话重新提出。",
}
