# The main process of the container that runs "$@" once a fault container has ended, even if that one was killed.
#
#   $1   a variable, as NAME=VALUE, that only the fault container's processes have
#   $2   Unix time after which the fault container does nothing if it has not started

sign=$1 start_by=$2
shift 2
# No -F, with which busybox reads only up to the first NUL.
runs() { grep -qs "$sign" /proc/[0-9]*/environ; }

until runs || [ "$(date +%s)" -gt "$start_by" ]; do sleep 1; done
while runs; do sleep 1; done
exec "$@"
