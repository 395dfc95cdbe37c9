#!/usr/bin/env bash
# Usage: setup.sh [healthy|break|check|clean]. No argument runs healthy, then break.
#   healthy  Recreate the namespaces. Cases that need an edit start well; the rest start broken.
#   break    Make the edits, then check. Run it once after each healthy.
#   check    Wait until every case in cases.jsonl shows its symptom.
#   clean    Delete everything that this set created.
# Needs kubectl and a test cluster with two nodes. PHASE_TIMEOUT is in seconds (300).
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

namespaces=(dx-shop dx-payments dx-data dx-platform dx-partners)
timeout=${PHASE_TIMEOUT:-300}
deadline=$((SECONDS + timeout))

k() { kubectl -n "$ns" "$@"; }
edit() { k "$@" >/dev/null; }

# await PATTERN ARGS...: repeat a kubectl command until its output matches.
await() {
  local pattern=$1 output
  shift
  until output=$(k "$@" 2>&1) && grep -Eq -- "$pattern" <<<"$output"; do
    if ((SECONDS > deadline)); then
      printf 'Timed out waiting for /%s/ from: kubectl -n %s %s\n%s\n' \
        "$pattern" "$ns" "$*" "$(tail -n 20 <<<"$output")" >&2
      exit 1
    fi
    sleep 2
  done
}

selector() {
  if [[ $ns == dx-shop ]]; then echo "app.kubernetes.io/name=${1#shop-}"; else echo "app=$1"; fi
}
pods() { await "$2" get pods -l "$(selector "$1")" -o 'jsonpath={range .items[*]}{.status}{"\n"}{end}'; }
logs() { await "$2" logs -l "$(selector "$1")" --tail=20 "${@:3}"; }
event() { await "/$1.*$2" get events --no-headers; }
field() { await "$3" get "$1" -o "jsonpath=$2"; }
ready() { for name; do edit rollout status "$name" --timeout="${timeout}s"; done; }
endpoints() {
  await "$2" get endpointslices -l "kubernetes.io/service-name=$1" \
    -o 'jsonpath=port={.items[*].ports[*].port} pods={.items[*].endpoints[*].targetRef.name}'
}
patch_container() {
  edit patch deploy "$1" -p "{\"spec\":{\"template\":{\"spec\":{\"containers\":[$2]}}}}"
}

clean() {
  kubectl delete --ignore-not-found validatingwebhookconfiguration/dx-partners-image-policy \
    ingressclass/dx-nginx >/dev/null
  kubectl delete --ignore-not-found namespace "${namespaces[@]}" --timeout="${timeout}s" >/dev/null
}

healthy() {
  clean
  for ns in "${namespaces[@]}"; do edit apply -f "$ns.yaml"; done

  ns=dx-data
  k create job sales-report-backfill --from=cronjob/sales-report --dry-run=client -o yaml |
    k set env --local -f - REPORT_DATE=yesterday -o yaml | edit create -f -

  ns=dx-payments
  ready deploy/{ledger,payments-api,invoicer,disputes,subscriptions,wallet}
  edit set image deploy/wallet wallet=localhost/workload:v1.0.7
  pods wallet 'ErrImagePull|ImagePullBackOff'
  edit rollout undo deploy/wallet
  ready deploy/wallet

  ns=dx-data
  field job/sales-report-backfill '{.status.conditions[*].type}' Failed
  edit create job sales-report-rerun --from=cronjob/sales-report
  ready deploy/thumbnailer

  ns=dx-platform
  ready deploy/{flags,notifier}
  logs notifier 'flags refreshed' -c notifier

  ns=dx-partners
  ready deploy/feed-importer

  ns=dx-shop
  ready deploy/shop-{inventory,checkout,search,reviews,wishlist,digest-mailer,pricing,promotions} \
    sts/shop-{redis,sessions}
  logs shop-frontend '" 200 '
  logs shop-checkout 'stock reserved' -c checkout
  logs shop-cart 'cart saved'
  echo "healthy: done at ${SECONDS}s"
}

break_cases() {
  deadline=$((SECONDS + timeout))

  ns=dx-shop
  patch_container shop-inventory \
    '{"name":"inventory","env":[{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"key":"db-password"}}}]}'
  edit scale sts/shop-redis --replicas=0
  edit patch svc shop-search -p '{"spec":{"selector":{"app.kubernetes.io/name":"search-api"}}}'
  edit patch svc shop-reviews -p '{"spec":{"ports":[{"port":80,"targetPort":3000}]}}'
  edit patch svc shop-wishlist \
    -p '{"spec":{"selector":{"app.kubernetes.io/name":null,"app.kubernetes.io/component":"wishlist"}}}'
  edit patch cm shop-pricing-config -p '{"data":{"CACHE_TTL_SECONDS":"5m"}}'
  edit rollout restart deploy/shop-pricing
  edit rollout pause deploy/shop-promotions
  edit set image deploy/shop-promotions promotions=localhost/workload:v2
  edit exec shop-sessions-1 -- touch /tmp/wedged

  ns=dx-payments
  edit set resources deploy/ledger --limits=memory=32Mi
  edit set image deploy/payments-api api=localhost/workload:v2.4.1
  edit set image deploy/disputes disputes=localhost/workload:v2
  patch_container invoicer '{"name":"invoicer","command":["/app/bin/invoicer"],"args":["serve"]}'
  patch_container subscriptions '{"name":"subscriptions","readinessProbe":{"httpGet":{"path":"/actuator/ready"}}}'

  ns=dx-data
  edit create job db-backup-manual --from=cronjob/db-backup
  # Bring the first eviction forward; later ones come by themselves.
  ready deploy/thumbnailer
  edit exec deploy/thumbnailer -- sh -c 'dd if=/dev/zero bs=1M count=17 2>/dev/null >> /tmp/render.cache'

  ns=dx-platform
  edit patch cm flags-config -p '{"data":{"LOG_LEVEL":"debug"}}'
  edit rollout restart deploy/flags
  ready deploy/flags
  edit patch cm notifier-settings -p '{"data":{"FLAGS_URL":"http://flags:4242"}}'
  edit delete pod -l app=notifier

  ns=dx-partners
  edit scale deploy/feed-importer --replicas=3
  check
}

check() {
  local restarted='"restartCount":([2-9]|[1-9][0-9])'

  ns=dx-shop
  pods shop-inventory "couldn't find key db-password"
  logs shop-checkout 'connection refused' -c checkout
  field sts/shop-redis '{.status.replicas}' '^0$'
  logs shop-cart ECONNREFUSED
  endpoints shop-search 'pods=$'
  endpoints shop-reviews 'port=3000'
  endpoints shop-wishlist shop-digest-mailer
  logs shop-recommendations 'Name or service not known'
  field ingress/shop-admin '{..port.number}' 8443
  field ingress/shop-media '{.spec.ingressClassName}' traefik-public
  logs shop-pricing NumberFormatException
  field deploy/shop-promotions '{.status.conditions[*].reason}' DeploymentPaused
  await HikariPool logs shop-sessions-1 --tail=1
  logs shop-frontend 'Connection refused'
  ready deploy/shop-{catalog,search-indexer,admin,media}

  ns=dx-payments
  pods ledger OOMKilled
  pods fraud-scorer OOMKilled
  pods payments-api 'ErrImagePull|ImagePullBackOff'
  pods receipts ErrImageNeverPull
  event refunds 'refunds-rules-v2" not found'
  pods invoicer StartError
  pods tax-service '"exitCode":127'
  logs billing 'Migration .* failed' -c db-migrate
  logs settlement 'waiting for' -c wait-for-keys
  logs card-gateway 'Address already in use' -c auth-proxy
  logs disputes 'nil pointer'
  logs payouts-worker sepaxml
  event subscriptions 'statuscode: 404'
  for name in tokenizer risk-engine; do
    event "$name" 'Liveness probe failed'
    pods "$name" "$restarted"
  done
  ready deploy/{payments-api-docs,wallet}

  ns=dx-data
  pods olap 'Insufficient memory'
  pods embedder 'Insufficient nvidia.com/gpu'
  pods feature-store 'node affinity/selector'
  pods zookeeper anti-affinity
  pods minio 'minio-export.* not found'
  event data-kafka-0 'fast-ssd" not found'
  logs event-spooler 'no space left'
  pods thumbnailer Evicted
  field job/db-backup-manual '{.status.conditions[*].type}' Failed
  field cronjob/sitemap-export '{.spec.suspend}' true
  field job/sales-report-rerun '{.status.conditions[*].type}' Complete
  ready sts/postgres deploy/legacy-etl

  ns=dx-platform
  field deploy/secrets-sync '{.status.conditions[*].message}' 'vault-reader" not found'
  logs peer-watcher 'pods is forbidden'
  logs loyalty 'deadline exceeded'
  logs audit-forwarder UnknownHostException
  field hpa/image-resizer '{.status.conditions[*].reason}' FailedGetResourceMetric
  logs notifier 'ECONNREFUSED .*:4242' -c notifier
  ready ds/log-agent deploy/{flags,accounts}

  ns=dx-partners
  field deploy/feed-importer '{.status.conditions[*].message}' 'exceeded quota'
  field deploy/sftp-bridge '{.status.conditions[*].message}' 'violates PodSecurity'
  field deploy/shipping-adapter '{.status.conditions[*].message}' 'failed calling webhook'
  echo "check: every case shows its symptom at ${SECONDS}s"
}

case ${1:-all} in
  all) healthy; break_cases ;;
  healthy) healthy ;;
  break) break_cases ;;
  check) check ;;
  clean) clean ;;
  *) echo "Usage: $0 [healthy|break|check|clean]" >&2; exit 2 ;;
esac
