"""Sent by the services, inside their transaction. Not `post_save`, which loading a fixture would fire."""

from django.dispatch import Signal

review_written = Signal()  # review_id: posted, edited or deleted by its author
reviews_decided = Signal()  # review_ids: a moderator decided them, or undid a decision
