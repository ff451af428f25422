"""What can be read from the words of a review."""
