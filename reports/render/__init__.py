"""Where the words, tables and figures are shown: the terminal, Markdown and the HTML page."""
