# Takes a node off the network, from a pod in the node's own network namespace.
#
#   MUSTER_END_BY    Unix time at which the node comes back
#   MUSTER_SECONDS   the most that it may be away, whatever its clock says
#
# Nothing can reach the node to end this, so the rules hang on a set whose elements the kernel times out.
# They end even if this container is killed.
set -e

left=$((MUSTER_END_BY - $(date +%s)))
[ "$left" -le "$MUSTER_SECONDS" ] || left=$MUSTER_SECONDS
[ "$left" -gt 0 ] || { echo "the container started too late, by the node's clock"; exit 1; }

trap 'nft delete table inet muster-cut-off; exit' TERM
nft -f - <<RULES
table inet muster-cut-off
delete table inet muster-cut-off
table inet muster-cut-off {
  set down { type nf_proto; flags timeout; elements = { ipv4 timeout ${left}s, ipv6 timeout ${left}s }; }
  chain arriving { type filter hook prerouting priority -500; meta nfproto @down iifname != lo drop; }
  chain leaving { type filter hook output priority -500; meta nfproto @down oifname != lo drop; }
}
RULES
sleep "$left" &
wait
nft delete table inet muster-cut-off
