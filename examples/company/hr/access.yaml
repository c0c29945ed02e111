owner: hr
