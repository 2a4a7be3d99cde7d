"""Widgets that stay quick at any size, by drawing only the lines in view."""
