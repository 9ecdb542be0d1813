# Not built or tested by this project's CI, which has no Docker engine.
FROM node:20-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:20-bookworm-slim
# tini reaps Chromium's children, and passes SIGTERM on to scrapai.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /work /work/data
COPY --from=build /app /app
USER node
WORKDIR /work
ENTRYPOINT ["tini", "--", "node", "/app/dist/cli/main.js"]
CMD ["worker"]
