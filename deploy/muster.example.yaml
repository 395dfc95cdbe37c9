# Copy this to muster.yaml. Every key is described in docs/configuration.md.
listen: 127.0.0.1:8080
timezone: Asia/Shanghai

clusters:
  staging:
    env: staging                  # prod, staging, test or dev: the rules go by this
    kubeconfig: ~/.kube/config
    context: my-staging
    namespaces: [shop]            # workloads are discovered here, and nowhere else

staff:
  - {id: E1001, name: On-call, roles: [sre-admin], console: oncall, slack: U0123456789}

# alerts: {token: "${ALERT_TOKEN}", announce: "console:room"}   # see docs/incidents.md

chat:
  console: {}                     # a chat room in the browser, on this machine only
  # feishu:   {mode: socket, app_id: cli_a1b2c3, app_secret: "${FEISHU_APP_SECRET}"}
  # dingtalk: {client_id: "${DINGTALK_CLIENT_ID}", client_secret: "${DINGTALK_CLIENT_SECRET}", corp_id: "${DINGTALK_CORP_ID}"}
  # wecom:    {bot_id: "${WECOM_BOT_ID}", secret: "${WECOM_SECRET}", name: Muster}
  # slack:    {mode: socket, bot_token: "${SLACK_BOT_TOKEN}", app_token: "${SLACK_APP_TOKEN}"}

# faults:
#   image: registry.example.com/stress:1    # busybox's tools, stress-ng, nft, ip and tc
