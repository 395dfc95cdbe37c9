// The page's own words. What a card says comes from the server, in the language of its request.

const en = {
  tagline: "One sentence, one tap",
  speakAs: "Speak as",
  welcome: "What should the cluster do?",
  introduction: "Ask in English or Chinese. Muster shows its plan, waits for your tap, then measures the result.",
  ask: "Ask",
  askHow: "Check a service, scale it, or break it on purpose.",
  confirm: "Confirm",
  confirmHow: "Read the plan, then confirm it or say what to change.",
  watch: "Watch",
  watchHow: "The same card follows the change to a measured result.",
  conversation: "Conversation",
  unseen: "New messages ↓",
  examples: "Examples",
  tryOne: "Try one",
  allExamples: "Show all examples",
  message: "Message",
  messageAs: (name) => `Message Muster as ${name}`,
  send: "Send",
  feedback: "Feedback",
  report: "Report",
  excerpt: "Log lines",
  stages: "Progress",
  private: "Only visible to you",
  roles: { viewer: "Viewer", developer: "Developer", "tech-lead": "Tech lead", "sre-admin": "SRE admin" },
  tones: {
    neutral: "Note",
    waiting: "Waiting",
    working: "In progress",
    good: "Good",
    warning: "Warning",
    bad: "Problem",
  },
  statuses: { done: "done", active: "in progress", todo: "to do", failed: "failed" },
  phases: { before: "before", during: "during", after: "after" },
  notices: {
    gone: "Muster is not answering. If you start it again, open the new address that it prints.",
    token: "This address is no longer good. Open the one that Muster printed when it started.",
    store: "Muster cannot reach its database. Trying again…",
    unsent: "That may not have arrived. Try again: it will not count twice.",
    noReport: "This person may not see that game day.",
    refused: "Muster could not accept that. It may be too long.",
    nobody: "Nobody on the staff list has a console account, so there is no one to speak as.",
  },
};

const zh = {
  tagline: "一句话，一次确认",
  speakAs: "当前身份",
  welcome: "想让集群做点什么？",
  introduction: "用中文或英文说一句话。Muster 先给出计划，等你确认后执行，再实测结果。",
  ask: "提出请求",
  askHow: "查看服务、扩缩容，或者做一次故障演练。",
  confirm: "确认计划",
  confirmHow: "看过计划再确认，也可以直接说要改什么。",
  watch: "查看结果",
  watchHow: "同一张卡片持续更新，直到给出实测结果。",
  conversation: "对话",
  unseen: "有新消息 ↓",
  examples: "示例",
  tryOne: "试一试",
  allExamples: "显示全部示例",
  message: "消息",
  messageAs: (name) => `以 ${name} 的身份发消息`,
  send: "发送",
  feedback: "修改意见",
  report: "报告",
  excerpt: "日志",
  stages: "进度",
  private: "仅你可见",
  roles: { viewer: "只读", developer: "开发", "tech-lead": "技术负责人", "sre-admin": "SRE 管理员" },
  tones: { neutral: "提示", waiting: "等待中", working: "进行中", good: "正常", warning: "警告", bad: "异常" },
  statuses: { done: "已完成", active: "进行中", todo: "未开始", failed: "失败" },
  phases: { before: "之前", during: "期间", after: "之后" },
  notices: {
    gone: "Muster 没有响应。如果重新启动了它，请打开它新打印的地址。",
    token: "这个地址已失效。请打开 Muster 启动时打印的地址。",
    store: "Muster 连不上数据库，正在重试…",
    unsent: "刚才的操作可能没有送达。请重试，不会重复执行。",
    noReport: "当前身份无权查看这个演练日。",
    refused: "Muster 无法接收这条内容，可能是太长了。",
    nobody: "人员名单里没有人配置 console 账号，因此无法发言。",
  },
};

export const language = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
export const words = { en, zh }[language];

export function translatePage() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = words[node.dataset.text];
  for (const node of document.querySelectorAll("[data-label]"))
    node.setAttribute("aria-label", words[node.dataset.label]);
}
