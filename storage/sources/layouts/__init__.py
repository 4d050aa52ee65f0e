"""From a table, however it lays out its series, to one record for each value."""
