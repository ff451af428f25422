"""Reads spreadsheets, however they were saved. It needs pandas, so only commands and workers import it."""
