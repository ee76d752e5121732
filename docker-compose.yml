# `docker compose up` serves http://127.0.0.1:8000. For HTTPS, see docs/running/operations.md.
# Passwords and keys are generated into the `secrets` volume at the first start.
name: seabattle

# Docker keeps a container's whole log unless it is told otherwise.
x-logging: &logging
  driver: json-file
  options:
    max-size: 10m
    max-file: "5"

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  logging: *logging
  volumes:
    - secrets:/secrets:ro
  secrets: [database_url, redis_url, secret_key, metrics_token, email_url]
  environment:
    # A file that you name is mounted in /run/secrets. Otherwise the generated one is read.
    DATABASE_URL_FILE: ${DATABASE_URL_FILE:+/run}/secrets/database_url
    REDIS_URL_FILE: ${REDIS_URL_FILE:+/run}/secrets/redis_url
    SECRET_KEY_FILE: ${SECRET_KEY_FILE:+/run}/secrets/secret_key
    SEABATTLE_METRICS_TOKEN_FILE: ${SEABATTLE_METRICS_TOKEN_FILE:+/run}/secrets/metrics_token
    EMAIL_URL_FILE: ${EMAIL_URL_FILE:+/run/secrets/email_url}
    # These come from your shell, or from a .env file beside this one. A value wins over a file.
    DATABASE_URL:
    REDIS_URL:
    SECRET_KEY:
    SEABATTLE_METRICS_TOKEN:
    SEABATTLE_HOSTS:
    SEABATTLE_HTTPS:
    SEABATTLE_TRUSTED_PROXIES:
    SEABATTLE_PLACE_SECONDS:
    SEABATTLE_SHOT_SECONDS:
    SEABATTLE_HOUSE_BOTS:
    SEABATTLE_STAFF_SECOND_FACTOR:
    SEABATTLE_AWAY_SECONDS:
    SEABATTLE_DAY_SECONDS:
    SEABATTLE_WEBHOOK_NETWORKS:
    SEABATTLE_URL:
    EMAIL_URL:
    EMAIL_FROM:
    SEABATTLE_RATE_LIMITS:
    SEABATTLE_LOG_REQUESTS:
    SEABATTLE_ONE_CORE:
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *app
  healthcheck:
    test: [CMD, test, -f, /data/ready]
    interval: 10s
    start_period: 2m

services:
  secrets:
    build: .
    command: [seabattle, secrets, /secrets]
    logging: *logging
    volumes:
      - secrets:/secrets

  postgres:
    # The volume holds this version's files. From 18 on the image also keeps them elsewhere: see "Upgrading".
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    shm_size: 256mb
    environment:
      POSTGRES_USER: seabattle
      POSTGRES_PASSWORD_FILE: /secrets/postgres_password
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      # Over TCP, since the server that runs while the image sets itself up listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, seabattle]
      interval: 3s
      start_period: 1m

  redis:
    image: redis:8
    restart: unless-stopped
    logging: *logging
    command: [redis-server, /secrets/redis.conf]
    volumes:
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis_password) redis-cli ping | grep -q PONG"]
      interval: 3s

  migrate:
    <<: *app
    restart: "no"
    command: [seabattle, upgrade]
    volumes:
      - secrets:/secrets:ro
      - backups:/data/backups
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *app
    command: [seabattle, web, --host, 0.0.0.0, --port, "8000"]
    # Beside another web process, it takes up to 30 s to send its players there.
    stop_grace_period: 40s
    ports:
      - ${SEABATTLE_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/readyz"]
      interval: 10s
      start_period: 1m

  clock:
    <<: *worker
    command: [seabattle, worker, clock, --ready-file, /data/ready]

  computer:
    <<: *worker
    command: [seabattle, worker, computer, --ready-file, /data/ready]

  analysis:
    <<: *worker
    command: [seabattle, worker, analysis, --ready-file, /data/ready]

  beat:
    <<: *app
    command: [seabattle, beat]
    healthcheck:
      # Beat has no address of its own. It works if sweeps are being carried out.
      test: [CMD-SHELL, "curl --silent http://web:8000/readyz | grep -q '\"sweep\":true'"]
      interval: 10s
      start_period: 1m

secrets:
  database_url:
    file: ${DATABASE_URL_FILE:-/dev/null}
  redis_url:
    file: ${REDIS_URL_FILE:-/dev/null}
  secret_key:
    file: ${SECRET_KEY_FILE:-/dev/null}
  metrics_token:
    file: ${SEABATTLE_METRICS_TOKEN_FILE:-/dev/null}
  email_url:
    file: ${EMAIL_URL_FILE:-/dev/null}

volumes:
  backups:
  postgres:
  secrets:
