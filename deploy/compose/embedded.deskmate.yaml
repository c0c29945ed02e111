# Add your chat platform's section, with its secrets as variables in .env.
data: /var/lib/deskmate
collections:
  - {name: handbook, folder: /srv/documents, owner: hr, readers: [everyone]}
