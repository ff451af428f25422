"""Builds the shipped models from public data. Each module has `build(read)`, which writes its own file."""
