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

chat:
  console: {}                     # a chat room in the browser, on this machine only
  # slack:
  #   bot_token: ${SLACK_BOT_TOKEN}
  #   signing_secret: ${SLACK_SIGNING_SECRET}

# faults:
#   image: registry.example.com/stress:1    # for CPU drills: any image with sh, date, sleep and stress-ng
