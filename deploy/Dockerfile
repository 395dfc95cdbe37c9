# From the repository's root: docker build -f deploy/Dockerfile -t muster .
FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY requirements.lock .
RUN python -m venv /opt/muster && /opt/muster/bin/pip install --require-hashes --no-deps -r requirements.lock
COPY . .
RUN /opt/muster/bin/pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN groupadd --gid 10001 muster && useradd --uid 10001 --gid 10001 --home-dir /var/lib/muster muster \
  && install -d -o muster -g muster -m 700 /var/lib/muster
COPY --from=build /opt/muster /opt/muster
ENV PATH=/opt/muster/bin:$PATH MUSTER_CONFIG=/etc/muster/muster.yaml PYTHONUNBUFFERED=1
# A number, so that Kubernetes can tell that it is not root. Muster writes only to /tmp and to its data_dir.
USER 10001:10001
WORKDIR /var/lib/muster
EXPOSE 8080
ENTRYPOINT ["muster"]
CMD ["serve"]
