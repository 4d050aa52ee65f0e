"""From records to a panel."""
