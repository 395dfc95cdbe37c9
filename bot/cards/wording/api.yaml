# What a chat is told of the HTTP API.
api.waits:
  - "{who} asks through the API: {plan}. It needs {approvers} by {at}. To see the plan, say “show {task}”."
  - "{who} 通过 API 请求：{plan}。需要 {approvers} 在 {at} 前确认。发送“show {task}”查看计划。"
