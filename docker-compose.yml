# Goldsift on PostgreSQL and Redis. See docs/operating.md.
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env && docker compose up --detach

x-password: &password ${POSTGRES_PASSWORD:?choose a password and put POSTGRES_PASSWORD=... in .env}

x-goldsift: &goldsift
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://goldsift@postgres/goldsift
    PGPASSWORD: *password
    REDIS_URL: redis://redis:6379/0
    GOLDSIFT_URL: ${GOLDSIFT_URL:-}
    GOLDSIFT_HOSTS: ${GOLDSIFT_HOSTS:-}
  volumes:
    - home:/data

services:
  web: # The image's own command and health check: the web server and one worker.
    <<: *goldsift
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker: # Any number: docker compose up --scale worker=3
    <<: *goldsift
    command: [goldsift, worker]
    healthcheck:
      test: [CMD, goldsift, worker, --check]
      interval: 60s
      timeout: 30s
      start_period: 60s
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: goldsift
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, goldsift]
      interval: 5s
      retries: 20

  redis: # It holds nothing that the database cannot send again, so it saves nothing.
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 20

volumes:
  home:
  postgres:
