"""A terminal workbench for qualitative research on language models."""

from coder.errors import CoderError

__all__ = ["CoderError"]
__version__ = "0.1.0"
