"""A study's results as tables, which the terminal, Markdown and the page all show."""
