from django.urls import path, re_path
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from api.errors import no_such_address
from api.views import buying, catalogue, moderation, reference, reviews, scoring

CALLS = [
    ("products/", catalogue.Products, "products"),
    ("products/<slug:slug>/", catalogue.OneProduct, "product"),
    ("categories/", catalogue.Categories, "categories"),
    ("cart/", buying.Cart, "cart"),
    ("cart/lines/<int:variant>/", buying.CartLine, "cart_line"),
    ("cart/quote/", buying.CartQuote, "quote"),
    ("orders/", buying.Orders, "orders"),
    ("orders/<int:pk>/", buying.OneOrder, "order"),
    ("orders/<int:pk>/pay/", buying.CardPayment, "pay"),
    ("products/<slug:slug>/reviews/", reviews.ProductReviews, "product_reviews"),
    ("reviews/<int:pk>/", reviews.OneReview, "review"),
    ("reviews/<int:pk>/vote/", reviews.Vote, "vote"),
    ("reviews/<int:pk>/report/", reviews.Report, "report"),
    ("my/reviews/", reviews.MyReviews, "my_reviews"),
    ("my/reviews/<int:pk>/", reviews.MyReview, "my_review"),
    ("my/reviews/<int:pk>/appeal/", reviews.Appeal, "appeal"),
    ("moderation/reviews/", moderation.Queues, "queue"),
    ("moderation/reviews/<int:pk>/", moderation.OneCase, "case"),
    ("moderation/decisions/", moderation.Decisions, "decisions"),
    ("moderation/decisions/<uuid:batch>/undo/", moderation.Undo, "undo"),
    ("score/", scoring.Scoring, "score"),
    ("score/feedback/", scoring.Feedback, "feedback"),
    ("score/reviews/<path:review_id>/", scoring.ScoredReview, "scored_review"),
]

app_name = "api"
urlpatterns = [
    *(path(f"v1/{route}", never_cache(view.as_view()), name=name) for route, view, name in CALLS),
    path("v1/schema/", reference.schema, name="schema"),
    path("v1/docs/", reference.docs, name="docs"),
    path("v1/", RedirectView.as_view(pattern_name="api:docs")),
    re_path("", no_such_address),
]
