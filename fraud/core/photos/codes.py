"""All that is kept of a photo: the network's vector for it and a small grey thumbnail, as bytes."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from fraud.core.arrays import Array

WIDTH = 1536  # numbers in a vector
SCENE = 768  # the first of them, which say what the photo shows; the rest describe its textures
SIDE = 64  # pixels in a thumbnail, which is squashed square


def code_of(vector: Array, image: Image.Image) -> bytes:
    thumbnail = image.convert("L").resize((SIDE, SIDE), Image.Resampling.BICUBIC)
    return vector.astype("<f2").tobytes() + thumbnail.tobytes()


def vectors_in(codes: Sequence[bytes], width: int = WIDTH) -> Array:
    vectors = np.empty((len(codes), width), dtype=np.float32)
    for row, code in enumerate(codes):
        vectors[row] = np.frombuffer(code, "<f2", width)
    return vectors


def thumbnail_in(code: bytes) -> Array:
    return np.frombuffer(code, np.uint8, offset=2 * WIDTH).reshape(SIDE, SIDE).astype(np.float32)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
