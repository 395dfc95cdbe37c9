apiVersion: v2
name: muster
description: A chat bot that changes Kubernetes, and breaks it on purpose, from one sentence and one tap
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"  # ephemeral containers
