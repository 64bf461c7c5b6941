# A lab's server. Put POSTGRES_PASSWORD in a file .env beside this one; docs/deploy.md has the rest.

x-logging: &logging
  driver: local  # which rotates its files

x-concolor: &concolor
  build: .
  init: true
  restart: unless-stopped
  logging: *logging
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env  # any of the portal's variables
      required: false
  environment:
    CONCOLOR_DATA_DIR: /data
    DATABASE_URL: postgres://concolor@postgres/concolor
    # Kept out of the address, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *concolor
    command: concolor serve --host 0.0.0.0 --port 8000 --no-worker
    ports:
      - ${CONCOLOR_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      # Not through the http_proxy that Docker hands to containers on many a campus.
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 30s
      start_period: 30s

  worker:
    <<: *concolor
    command: concolor worker
    scale: ${WORKERS:-1}
    cpu_shares: 256  # a quarter of the others', so that pages stay quick when the cores are all busy

  postgres:
    image: postgres:17
    logging: *logging
    restart: unless-stopped
    environment:
      POSTGRES_USER: concolor
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=concolor]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    logging: *logging
    restart: unless-stopped
    # Nothing is saved: the database knows every job, and workers send lost messages again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
