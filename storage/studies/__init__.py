"""A study's folder, and Optuna's view of it."""
