"""From a model's name to the model."""

from coder.llm import Model
from coder.llm.endpoint import EndpointModel, find_endpoint
from coder.llm.local import PREFIX, LocalModel


def open_model(name: str, base_url: str | None = None, key_env: str | None = None) -> Model:
    if name.startswith(PREFIX):
        return LocalModel(name)
    return EndpointModel(name, find_endpoint(base_url, key_env))
