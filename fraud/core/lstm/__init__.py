"""An LSTM that reads a review in order. Only `designs` and `splits` can be imported without the deep extra."""
