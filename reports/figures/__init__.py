"""A study's results as Plotly figures, and the numbers behind them."""
