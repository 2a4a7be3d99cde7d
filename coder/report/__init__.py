"""Figures put into words and tables, for the command line and the app alike."""
