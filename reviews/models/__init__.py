from reviews.models.decisions import Decision, Reason
from reviews.models.ratings import Rating
from reviews.models.responses import Appeal, Bar, Reply, Report, Vote
from reviews.models.reviews import Queue, Review, Revision, State

__all__ = [
    "Appeal",
    "Bar",
    "Decision",
    "Queue",
    "Rating",
    "Reason",
    "Reply",
    "Report",
    "Review",
    "Revision",
    "State",
    "Vote",
]
