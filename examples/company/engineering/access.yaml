owner: engineering
