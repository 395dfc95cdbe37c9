# What an editor says of each key of the configuration. A key is named by its ending, with * for a name or an entry.
listen: The HTTP address, as HOST:PORT or a port.
timezone: For the times on cards, for schedules and for freezes, such as Asia/Shanghai.
data_dir: The folder of the SQLite database, and of a lock file for each running process.
database_url: postgresql://…, in place of SQLite.
redis_url: redis://…, in place of the embedded Redis.
heartbeat_url: An outside monitor, which is fetched while Muster is well.
workers: How many threads each process has for messages, for tasks, for incidents and for each platform's cards, from 1 to 16.
policies: A folder with your own policies.
skills: A folder with your own skills. By default, skills in data_dir.
game_days: A folder with a YAML file for each game day.
keep_messages: How long messages are kept. At least 7d.
admin_channel: PLATFORM:ID, for broken glass, stuck undos, and policies or models that cannot be used.
digest: When the digest of drills is sent, in cron's five fields.

clusters: The clusters, each under the name by which people call it.
clusters.*.env: The environment. The rules go by this.
clusters.*.namespaces: Where workloads are discovered. Never kube-system, nor Muster's own.
clusters.*.aliases: Other words for this cluster.
clusters.*.kubeconfig: A kubeconfig file, or several as in `KUBECONFIG`. With none, the cluster in which Muster runs.
clusters.*.context: Required if the kubeconfig has more than one.
clusters.*.node_faults: Whether a drill may run a fault's pod on a node. The Helm chart follows access.nodeFaults.
clusters.*.prometheus_url: The Prometheus that is asked for the bounds that halt a drill.
clusters.*.prometheus_token: A bearer token for Prometheus.
clusters.*.prometheus_token_file: A file with a bearer token that rotates. It is read for each query.
clusters.*.prometheus_headers: More headers for each query, such as the tenant in X-Scope-OrgID.
clusters.*.prometheus_ca_file: A PEM file with the CA that signed Prometheus's certificate.

services: More about some workloads, each under its exact name.
services.*.aliases: Other words for this workload.
services.*.team: The team that owns it, whose tech leads may change it in prod.
services.*.depends_on: Services or hosts that it calls, where its variables, arguments and ConfigMaps do not show them.
services.*.probe: The request that stands for its callers during a drill.
probe.path: The path of a GET to its Service.
probe.port: A port of its Service or its pods. By default the one named `http`, or the first.
probe.status: The status that counts as served. By default, any 2xx.
probe.min_success: The share of requests that have to be served.
probe.max_latency: The most that their p95 may be.
services.*.halt: Bounds that end a drill when they are broken.
halt.*.name: What the card calls this bound.
halt.*.query: A PromQL query.
halt.*.min: The least that each result may be.
halt.*.max: The most that each result may be.

staff: A list of people, or the path of a CSV file.
staff.*.id: The staff id, which the audit record shows.
staff.*.name: The name on cards.
staff.*.email: Matches the person to an account in a platform's directory.
staff.*.roles: viewer, developer, tech-lead or sre-admin. With none, the person can do nothing.
staff.*.teams: The teams that the person is in.

channels: Settings for single channels, each under PLATFORM:ID.
channels.*.cluster: The cluster that is meant here, when a name is in several.
channels.*.logs: Post logs to the channel, and not only to the asker.

faults: How faults are injected.
faults.image: For fault containers and probes. It needs busybox's tools, stress-ng, nft, ip, tc and a writable /tmp.
faults.engine: native, chaosblade or chaosmesh.

drills: Drills that run on a schedule.
drills.*.name: One word, by which people refer to it.
drills.*.cron: When it runs, in cron's five fields.
drills.*.request: The drill, as someone would ask for it in chat.
drills.*.owner: The staff id of the person with whose rights it runs.
drills.*.announce: PLATFORM:ID, where it is announced.
drills.*.notice: How long before its start it is announced. At most 1d.

alerts: Turns on the webhook for Alertmanager.
alerts.token: The bearer token that Alertmanager sends.
alerts.announce: PLATFORM:ID, where incidents are posted.

llm: Language models, for sentences that Muster is not sure of.
llm.models: OpenAI-compatible models, in the order in which they are tried.
llm.prompt: A file that replaces the shipped prompt.
llm.daily_tokens: The most tokens in a day, over all models.
llm.daily_cost: The most that a day may cost. Each model then needs a price.
models.*.model: The model's id at its endpoint.
models.*.url: The endpoint's base URL, which often ends in /v1.
models.*.api_key: The endpoint's key.
models.*.name: What cards and metrics call it. By default, its id.
models.*.timeout: For one call. At most 8s.
models.*.json_mode: Ask for plain JSON, where an endpoint takes no schema.
models.*.price: For a million tokens, in any one currency.
price.input: The price of a million tokens sent.
price.output: The price of a million tokens received.
models.*.options: More fields for each request, such as temperature.
llm.candidate: Other models or another prompt, tried on a growing share of messages.
candidate.version: The name of this trial. Other settings need another.
candidate.models: The models to try. By default, those in use.
candidate.prompt: The prompt to try.
candidate.stages: Rising percentages of messages, from 0 (the shadow) to 100.
candidate.window: The least time in each stage.
candidate.samples: The fewest messages in each stage.
candidate.bounds: The most that the candidate may average before it is withdrawn.
bounds.invalid: The share of answers that cannot be used.
bounds.corrected: The share of its cards that people correct.
bounds.seconds: The time for a message.
bounds.cost: The cost of a message.

chat: The chat platforms. At least one is required.
mode: socket connects out and needs no public address. webhook is called by the platform.
directory: Look up an account that is not on the staff list, and match it by employee number or email.
api_url: The platform's API.
chat.console: A chat room in the browser, on this machine only. {} turns it on.
console.examples: Requests that the page offers, each sent with one click.
chat.slack: A Slack app.
slack.bot_token: The Bot User OAuth Token, xoxb-….
slack.signing_secret: Required in webhook mode.
slack.directory: Look up an account that is not on the staff list, and match it by email.
slack.app_token: The app-level token, xapp-…. Required in socket mode.
chat.feishu: A Feishu or Lark app.
feishu.app_id: The App ID, cli_….
feishu.app_secret: The App Secret.
feishu.encrypt_key: Required in webhook mode.
feishu.verification_token: Required in webhook mode.
chat.dingtalk: A DingTalk robot.
dingtalk.client_id: The app's Client ID.
dingtalk.client_secret: The app's Client Secret.
dingtalk.corp_id: Your organisation's CorpId. People of any other are not served.
dingtalk.card_template_id: A card template of your own.
dingtalk.directory: Look up an account that is not on the staff list, and match it by employee number.
dingtalk.name: The robot's display name.
chat.wecom: A WeCom smart robot.
wecom.bot_id: The robot's Bot ID.
wecom.name: The robot's display name, which is all that marks a mention.
wecom.secret: Required in socket mode.
wecom.token: Required in webhook mode.
wecom.encoding_aes_key: Required in webhook mode.
wecom.group_webhooks: The webhook of each group, by chat id, for messages that answer nobody.
wecom.directory: Take a WeCom userid as the staff id, so that the staff list needs no wecom entries.
wecom.socket_url: The platform's socket.
