"""Published scores on M3, to set beside a study's own."""
