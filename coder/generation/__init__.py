"""Designs, their trials, and the run that turns them into documents."""
