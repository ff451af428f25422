from reviews.models.decisions import Decision, Reason
from reviews.models.ratings import Rating
from reviews.models.reviews import Queue, Review, Revision, State

__all__ = ["Decision", "Queue", "Rating", "Reason", "Review", "Revision", "State"]
