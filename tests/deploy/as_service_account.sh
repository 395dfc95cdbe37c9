#!/usr/bin/env bash
# Installs the chart on the test cluster, and runs an acceptance suite with the chart's ServiceAccount as the bot's.
# Usage: as_service_account.sh FOLDER [PYTEST OPTIONS]. Needs helm and kubectl on PATH, and an admin's KUBECONFIG.
set -euo pipefail
suite=$(realpath "${1:?name the folder of the acceptance suite}")
cd "$(dirname "$0")/../.."
home=muster-acceptance

context=$(kubectl config current-context)
[[ $context == testbed ]] || { echo "this deletes namespaces, so it runs only on testbed, not on $context" >&2; exit 2; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"; kubectl delete namespace "$home" shop cms-demo --ignore-not-found --wait=false' EXIT
kubectl delete namespace "$home" shop cms-demo --ignore-not-found
for namespace in "$home" shop cms-demo; do kubectl create namespace "$namespace"; done
kubectl label namespace "$home" pod-security.kubernetes.io/enforce=restricted

# The example gives shop the step operate, and cms-demo the step drill. Its pod stays Pending: the suite starts the bot.
helm install muster deploy/helm/muster --namespace "$home" --values deploy/values.example.yaml >/dev/null

export BOT_KUBECONFIG=$scratch/kubeconfig
kubectl config view --minify --flatten >"$BOT_KUBECONFIG"
as_bot() { kubectl --kubeconfig "$BOT_KUBECONFIG" "$@"; }
as_bot config unset users >/dev/null
as_bot config set-credentials muster --token "$(kubectl -n "$home" create token muster --duration 1h)" >/dev/null
as_bot config set-context --current --user muster >/dev/null
caller=$(as_bot auth whoami -o 'jsonpath={.status.userInfo.username}')
[[ $caller == "system:serviceaccount:$home:muster" ]] || { echo "the bot would run as $caller" >&2; exit 1; }

echo "The bot runs as $caller"
MUSTER=$PWD/.venv/bin/muster .venv/bin/python -B -m pytest -q "$suite" "${@:2}"
