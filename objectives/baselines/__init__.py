"""Forecasts that need no search."""
