"""Typed text into terms whose shapes fit."""
