owner: office
