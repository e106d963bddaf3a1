# The whole fleet on one machine. See docs/deployment.md.
name: postroom

x-postroom: &postroom
  image: postroom
  pull_policy: never
  env_file: .env
  environment:
    DATABASE_URL: postgresql://postroom:${POSTGRES_PASSWORD:?set it in .env}@postgres/postroom
    REDIS_URL: redis://redis:6379/0
    POSTROOM_CLAMD_URL: tcp://clamd:3310
  volumes:
    - home:/var/lib/postroom
    - ./postroom.toml:/var/lib/postroom/postroom.toml:ro
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# Nothing waits for clamd, which takes minutes to load: files are retried until it answers.
x-process: &process
  <<: *postroom
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-probe: &probe
  interval: 60s
  timeout: 20s
  start_period: 120s

services:
  migrate:
    <<: *postroom
    build: {context: ../.., dockerfile: ops/deploy/Dockerfile}
    pull_policy: build
    command: [migrate, --wait, "60"]
    depends_on:
      postgres: {condition: service_healthy}

  ingestion:
    <<: *process
    command: [worker, ingestion]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, ingestion]}
  validation:
    <<: *process
    command: [worker, validation]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, validation]}
  classification:
    <<: *process
    command: [worker, classification]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, classification]}
  extraction:
    <<: *process
    command: [worker, extraction]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, extraction]}
  delivery:
    <<: *process
    command: [worker, delivery]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, delivery]}
  sweeper:
    <<: *process
    command: [sweeper]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, sweeper]}
  web:
    <<: *process
    command: [web]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, web]}
    ports: ["127.0.0.1:8000:8000"]
  clerk:
    <<: *process
    command: [clerk]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, clerk]}
  flower:
    <<: *process
    command: [flower]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, flower]}
    ports: ["127.0.0.1:5555:5555"]
  imap:
    <<: *process
    command: [listen, imap]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, imap]}
  graph:
    <<: *process
    command: [listen, graph]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, graph]}
  lmtp:
    <<: *process
    command: [listen, lmtp]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, lmtp]}
    ports: ["127.0.0.1:2424:2424"]
  folder:
    <<: *process
    command: [listen, folder]
    healthcheck: {<<: *probe, test: [CMD, postroom, health, folder]}

  postgres:
    image: postgres:18
    restart: unless-stopped
    # Statements and the details of errors hold mail content, and are kept out of its log.
    command: [postgres, --max_connections=300, --jit=off, --log_error_verbosity=terse, --log_min_error_statement=panic]
    environment:
      POSTGRES_USER: postroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postroom]
      interval: 5s
      retries: 24

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  clamd:
    image: clamav/clamav-debian:stable
    restart: unless-stopped
    # Without these, clamd answers OK for a file that it gave up on.
    environment:
      CLAMD_CONF_StreamMaxLength: 100M
      CLAMD_CONF_MaxFileSize: 100M
      CLAMD_CONF_MaxScanSize: 400M
      CLAMD_CONF_AlertExceedsMax: "yes"
    volumes: ["signatures:/var/lib/clamav"]

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./monitoring:/etc/prometheus:ro", "prometheus:/prometheus"]

volumes:
  home:
  postgres:
  signatures:
  prometheus:
