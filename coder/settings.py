"""What belongs to a user or to the installation, never to a study."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from coder.errors import CoderError, listed


@dataclass(frozen=True)
class Settings:
    """The user's own `settings.toml`, which the program only reads."""

    theme: str = ""
    base_url: str = ""
    key_env: str = ""
    keys: dict[str, str] = field(default_factory=dict)


def settings_file() -> Path:
    return user_config_path("coder") / "settings.toml"


def load_settings() -> Settings:
    path = settings_file()
    try:
        given = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise CoderError(f"{path}: {error}. Correct the file or delete it.") from error
    known = vars(Settings())
    for name, value in given.items():
        if name not in known:
            raise CoderError(f"{path}: `{name}` is not a setting. Use {listed(known)}.")
        if type(value) is not type(known[name]):
            shape = "a table, [keys]" if name == "keys" else "text in quotes"
            raise CoderError(f"{path}: `{name}` must be {shape}.")
    return Settings(**given)


def _memory_file() -> Path:
    return user_config_path("coder") / "remembered.json"


def remembered() -> dict[str, str]:
    """The answers that the app asks for only once, such as the coder's name."""
    try:
        return dict(json.loads(_memory_file().read_text("utf-8")))
    except (OSError, ValueError):
        return {}


def remember(**answers: str) -> None:
    path = _memory_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(remembered() | answers), "utf-8")


def bundled() -> Path:
    """The folder that holds the `corpus/` and `codebooks/` shipped with the program."""
    package = Path(__file__).parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent
