"""From cells to a table, and from the table, however it lays out its series, to one record for each value."""
