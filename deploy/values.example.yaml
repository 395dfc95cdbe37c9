# Values for deploy/helm/muster. Its values.yaml lists the rest.
image:
  repository: registry.example.com/muster
existingSecret: muster            # with the keys SLACK_BOT_TOKEN and SLACK_APP_TOKEN

access:
  namespaces: {shop: operate, cms-demo: drill}

config:
  timezone: Asia/Shanghai
  clusters:                       # an entry with no kubeconfig is the cluster that Muster runs in
    prod-east: {env: prod, aliases: [华东], namespaces: [shop]}
    staging: {env: staging, namespaces: [cms-demo]}
  staff:
    - {id: "E1001", name: On-call, roles: [sre-admin], slack: "U0123456789"}
  faults:
    image: registry.example.com/muster-faults:0.1.0
  chat:
    slack: {mode: socket, bot_token: "${SLACK_BOT_TOKEN}", app_token: "${SLACK_APP_TOKEN}"}
