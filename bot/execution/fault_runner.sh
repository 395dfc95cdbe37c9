# The main process of a fault container. It measures, runs the fault ("$@"), ends it and measures again,
# all with no help from the bot.
#
#   MUSTER_MEASURE   a script that takes about a second and prints one number
#   MUSTER_START_BY  Unix time. A container that starts later, after a slow image pull, does nothing
#   MUSTER_END_BY    Unix time at which the fault ends
#   MUSTER_SECONDS   the most that it may last, whatever the node's clock says
#
# It prints "muster before|during|after SECONDS VALUE" for each sample, and "muster error CAUSE" if it gives up.
# The fault gets the seconds that it has in MUSTER_LEFT, and SIGTERM at the end, when it has to clear up and exit.
# If it finds that it will raise the measure by less than was planned, it prints "muster adds AMOUNT".
# Creating /tmp/muster.stop ends the fault early.

uptime_s() { read -r up _ </proc/uptime && echo "${up%.*}"; }
sample() { echo "muster $1 $(($(uptime_s) - began)) $(sh -c "$MUSTER_MEASURE" || sleep 1)"; }
wanted() { [ ! -e muster.stop ] && [ "$(uptime_s)" -lt "$ends" ]; }
give_up() { echo "muster error $1"; exit 1; }

cd /tmp && : >muster.started || give_up "/tmp is not writable in the fault image"
command -v "$1" >/dev/null || give_up "$1 is not in the fault image"
now=$(date +%s) || give_up "date is not in the fault image"
[ "$now" -le "$MUSTER_START_BY" ] || give_up "the container started too late, by the node's clock"

began=$(uptime_s)
left=$((MUSTER_END_BY - now))
[ "$left" -le "$MUSTER_SECONDS" ] || left=$MUSTER_SECONDS
ends=$((began + left))

sample before
# A short drill cannot spare more of its time for the baseline.
[ "$left" -lt 15 ] || { sample before; sample before; }

if wanted; then
  MUSTER_LEFT=$((ends - $(uptime_s))) "$@" &
  fault=$!
  trap 'kill "$fault"; wait "$fault"; exit' TERM
  while wanted; do
    kill -0 "$fault" 2>/dev/null || give_up "$1 ended by itself"
    sample during
  done
  kill "$fault"
  wait "$fault"
fi

sample after
sample after
