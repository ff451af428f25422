"""Counterfeit sellers: their photos, the checks on them, and moderators' decisions."""
