# Muster with PostgreSQL and Redis on one machine. docs/operations.md says what goes into .env and config/.
name: muster

x-muster: &muster
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  tmpfs: [/tmp]
  volumes:
    - {type: bind, source: ./config, target: /etc/muster, read_only: true, bind: {create_host_path: false}}
    - data:/var/lib/muster
  env_file: .env
  environment:
    DATABASE_URL: postgresql://muster:${POSTGRES_PASSWORD}@postgres/muster
    REDIS_URL: redis://:${REDIS_PASSWORD}@redis
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  serve:
    <<: *muster
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8080'); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
      start_period: 60s

  worker:
    <<: *muster
    command: [worker]
    profiles: [workers]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: muster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 24}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the server that sets up a new database answers only on its socket, and then stops.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muster]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env to the output of openssl rand -hex 24}
    # The password goes into a file, where `ps` does not show it.
    command: [sh, -c, 'printf "requirepass %s\nsave \"\"\n" "$$REDISCLI_AUTH" >/tmp/redis.conf && exec redis-server /tmp/redis.conf']
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  data:
  postgres:
