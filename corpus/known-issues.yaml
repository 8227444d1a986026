format: 1
issues:
