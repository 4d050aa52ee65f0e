"""Forecasts against actuals: metrics, comparisons and prediction intervals."""
