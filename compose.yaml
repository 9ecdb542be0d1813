# One database, the server and three workers. Not built or tested by this project's CI, which has no Docker engine.
# Put POSTGRES_PASSWORD and SCRAPAI_TOKEN in .env, each made with "openssl rand -hex 32". Then:
#   docker compose up -d
#   curl -H "Authorization: Bearer $SCRAPAI_TOKEN" http://localhost:8400/api/v1/spiders
#   docker compose run --rm worker submit news --shards 3 --wait
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: scrapai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U scrapai
      interval: 2s
      retries: 30
    restart: unless-stopped

  server:
    build: .
    command: serve --host 0.0.0.0
    environment:
      DATABASE_URL: postgresql://scrapai:${POSTGRES_PASSWORD}@postgres/scrapai
      SCRAPAI_TOKEN: ${SCRAPAI_TOKEN:?Put SCRAPAI_TOKEN in .env}
      SCRAPAI_WEBHOOK_SECRET: ${SCRAPAI_WEBHOOK_SECRET:-}
      # Other containers, such as n8n, call it by the first name. Add your reverse proxy's address after a comma.
      SCRAPAI_PUBLIC_URL: http://server:8400
    ports:
      - 127.0.0.1:8400:8400
    volumes:
      - data:/work/data
      - ./spiders:/work/spiders:ro
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8400/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
    stop_grace_period: 30s
    restart: unless-stopped

  worker:
    build: .
    environment:
      DATABASE_URL: postgresql://scrapai:${POSTGRES_PASSWORD}@postgres/scrapai
    volumes:
      - data:/work/data
      - ./spiders:/work/spiders:ro
    depends_on:
      postgres:
        condition: service_healthy
    deploy:
      replicas: 3
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  database:
  data:
