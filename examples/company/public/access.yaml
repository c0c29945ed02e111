# Guests and outsiders may read this folder too.
clearance: public
owner: office
