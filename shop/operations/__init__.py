"""What keeps a shop running: rate limits, the schedule, answers from the worker, and backups."""
