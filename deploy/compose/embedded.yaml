# Put documents in ./documents, then: docker compose -f embedded.yaml up -d
name: deskmate
services:
  deskmate:
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    env_file: [{path: .env, required: false}]
    ports: ["127.0.0.1:8080:8080"]
    volumes: [./embedded.deskmate.yaml:/etc/deskmate/deskmate.yaml:ro, ./documents:/srv/documents:ro, data:/var/lib/deskmate]
    restart: unless-stopped
    stop_grace_period: 40s
volumes:
  data:
