"""Reads spreadsheets, however they were saved. `sheets` needs pandas, so only commands and workers import it."""
