"""Figures and drawings for people to read, in the admin and in files."""
