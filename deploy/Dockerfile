# From the repository's root: docker build -f deploy/Dockerfile -t buddhi .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /buddhi ./cmd/buddhi

# Add the toolchains that your repositories' tests need to this stage.
FROM node:22-bookworm-slim
ARG AGENT=@anthropic-ai/claude-code
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git gnupg openssh-client tini tzdata \
 && rm -rf /var/lib/apt/lists/* \
 && npm install --global "$AGENT" \
 && npm cache clean --force \
 && useradd --system --create-home --home-dir /var/lib/buddhi buddhi
COPY --from=build /buddhi /usr/local/bin/buddhi

USER buddhi
WORKDIR /var/lib/buddhi
VOLUME /var/lib/buddhi
ENV BUDDHI_SERVE_LISTEN=0.0.0.0:8377
EXPOSE 8377
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8377/healthz"]
# tini reaps the processes that tests leave behind.
ENTRYPOINT ["tini", "--", "buddhi"]
CMD ["serve", "--json"]
