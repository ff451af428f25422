"""What listing photos say about sellers. Only `encode` needs the deep extra."""

from fraud.core.photos.encoder import ENCODER, NetworkMissing, encode
from fraud.core.photos.reuse import reused
from fraud.core.photos.sellers import Finding, assess

__all__ = ["ENCODER", "Finding", "NetworkMissing", "assess", "encode", "reused"]
