"""The text lab, its sets of reviews and the shop's LSTM."""
