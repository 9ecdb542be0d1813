# One database and three workers. Not built or tested by this project's CI, which has no Docker engine.
# Put POSTGRES_PASSWORD, of letters and digits, in .env. Then:
#   docker compose up -d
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
