"""Saved games, and the types around a game."""
