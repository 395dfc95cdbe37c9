# The image for `faults.image`. From the repository's root: docker build -f deploy/faults.Dockerfile -t muster-faults .
FROM debian:bookworm-slim
# The skills' scripts are written for busybox, so its tools come first on PATH. Its tc cannot add a qdisc.
RUN apt-get update \
  && apt-get install -y --no-install-recommends busybox-static iproute2 nftables stress-ng \
  && rm -rf /var/lib/apt/lists/* \
  && /bin/busybox --install -s /usr/local/bin \
  && rm /usr/local/bin/ip /usr/local/bin/tc
# Muster sets the command, and asks for root only where a fault needs a capability.
USER 65534
