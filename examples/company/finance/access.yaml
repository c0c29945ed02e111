owner: finance
