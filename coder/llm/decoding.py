"""The arithmetic of one decoding step, arranged to be bearable on a processor."""

from functools import partial
from typing import Any

import torch
from transformers import DynamicLayer

from coder.llm import Request

_SPARE_TOKENS = 64


def pack_weights(model: Any) -> None:
    """Lay the weights out once. The default kernel does it for every token, at half the speed."""
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight, 16)
            layer.weight = None
            layer.forward = lambda x, weight=packed, bias=layer.bias: (
                torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
            )


def grow_in_place(cache: Any) -> Any:
    """Stop a cache from copying itself, which is gigabytes in a batch, for every token."""
    for layer in cache.layers:
        if type(layer) is DynamicLayer:
            layer.update = partial(_update, layer)
    return cache


def _update(layer: Any, keys: Any, values: Any, *_args: Any, **_kwargs: Any) -> tuple[Any, Any]:
    layer.keys, layer.values = _appended(layer.keys, keys), _appended(layer.values, values)
    return layer.keys, layer.values


def _appended(past: Any, token: Any) -> Any:
    rows, heads, length, width = past.shape
    if past.stride(2) != width or past.stride(1) <= length * width:  # No room is left.
        past = torch.nn.functional.pad(past, (0, 0, 0, _SPARE_TOKENS)).contiguous()
    longer = past.as_strided((rows, heads, length + 1, width), past.stride())
    longer[:, :, length:] = token
    return longer


def sample(logits: Any, options: Request, generator: Any) -> int:
    """One token, by temperature and nucleus sampling."""
    if not options["temperature"]:
        return int(logits.argmax())
    chances = (logits.float().cpu() / options["temperature"]).softmax(-1)
    # Tokens below this can't add up to the tail that is cut, so they need no sorting.
    tokens = (chances >= (1 - options["top_p"]) / len(chances)).nonzero()
    chances, order = chances[tokens[:, 0]].sort(descending=True)
    chances[chances.cumsum(-1) - chances > options["top_p"]] = 0
    return int(tokens[order[chances.multinomial(1, generator=generator)]])
