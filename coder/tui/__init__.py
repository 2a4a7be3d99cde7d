"""The terminal app. A screen turns a key into one call, and shows the result."""
