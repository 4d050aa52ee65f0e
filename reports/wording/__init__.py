"""Terms, verdicts and numbers as text."""
