"""Suggestions, and the model coders that are made of them."""
