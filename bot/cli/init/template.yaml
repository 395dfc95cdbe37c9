# Muster's configuration. `muster doctor` checks it, `muster init` adds to it, and docs/configuration.md has every key.
# A secret is never written here: a dollar sign and a name in braces stand for that environment variable.
listen: 127.0.0.1:8080
timezone: UTC

# Workloads are discovered in these namespaces, and nowhere else. The rules go by env: prod, staging, test or dev.
clusters:

# Only these people are heard. The roles are viewer, developer, tech-lead and sre-admin.
# A platform's name holds the person's id there, which the bot tells to anyone who says `whoami`.
staff:

# `console: {}` is a chat room in the browser, on this machine only.
chat:

# Where broken glass and stuck undos are reported.
# admin_channel: "slack:C0123456789"

# CPU, memory, disk and network drills need an image, such as the one from deploy/faults.Dockerfile.
# faults: {image: registry.example.com/muster-faults:1}
