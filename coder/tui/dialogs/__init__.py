"""Dialogs, and the short conversations that several screens share."""
