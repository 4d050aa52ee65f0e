"""Panels of series, their calendars, and the blocks that they are split into."""
