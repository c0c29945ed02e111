# Only the finance department reads this folder.
readers: [dept:finance]
clearance: confidential
