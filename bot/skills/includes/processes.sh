# Prints the ids of the processes of the container CONTAINER_ID.
processes() { grep -lsF "${CONTAINER_ID:?}" /proc/[0-9]*/cgroup | cut -d/ -f3; }

thaw() { kill -CONT $(processes) 2>/dev/null || :; }
