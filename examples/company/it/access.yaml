owner: it
