"""Photos to codes, with a frozen DINOv2 (Oquab et al., 2023). PyTorch is imported on first use."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from fraud.core.arrays import Array
from fraud.core.photos.codes import code_of, unit

ENCODER = "dinov2-small/1"  # change it with anything that changes a code, so that photos are encoded again
NETWORK, REVISION = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SEEN_AT = 224  # pixels a side
BATCH = 8
MIDDLE = 6  # of the twelve layers
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], dtype=np.float32) * 255


class NetworkMissing(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The photo network, {NETWORK} (88 MB), could not be loaded. It is downloaded once from Hugging Face: "
            "set HF_HUB_OFFLINE=0 and check the connection, or point HF_HOME at a folder that holds it."
        )


def encode(images: Sequence[Image.Image]) -> list[bytes]:
    import torch

    codes: list[bytes] = []
    for start in range(0, len(images), BATCH):
        batch = [as_seen(image) for image in images[start : start + BATCH]]
        pixels = torch.from_numpy(pixels_of(batch)).to(network().dtype)
        with torch.inference_mode():
            seen = network()(pixels, output_hidden_states=True)
        last, middle = seen.last_hidden_state.float().numpy(), seen.hidden_states[MIDDLE].float().numpy()
        # The first token says what the thing is; the patches also hold the floor, the wall and the light.
        scene = [last[:, 0], last[:, 1:].mean(axis=1)]
        textures = [middle[:, 0], middle[:, 1:].std(axis=1)]
        codes += map(code_of, np.hstack([unit(part) for part in scene + textures]), batch)
    return codes


def as_seen(image: Image.Image) -> Image.Image:
    """Upright, on white where it is transparent, and squashed square so that no edge is lost."""
    small = ImageOps.exif_transpose(image).convert("RGBA").resize((SEEN_AT, SEEN_AT), Image.Resampling.BICUBIC)
    return Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB")


def pixels_of(images: Sequence[Image.Image]) -> Array:
    """On ImageNet's scale, with colours first."""
    return ((np.array(images) - _MEAN) / _SPREAD).transpose(0, 3, 1, 2)


@cache
def network() -> Any:
    import torch
    from transformers import AutoModel
    from transformers.utils import logging

    logging.disable_progress_bar()
    # Short floats are nearly three times as quick on a processor that has them, and slower on one that does not.
    dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    try:
        return AutoModel.from_pretrained(NETWORK, revision=REVISION, dtype=dtype).eval()
    except OSError as error:
        raise NetworkMissing from error
