"""From a series' history to the scaled windows that a network reads."""
