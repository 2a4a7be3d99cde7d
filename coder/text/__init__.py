"""Language: sentences, list items, words and cues."""

Span = tuple[int, int]
"""Unicode code points into a stored text, end exclusive."""
