"""Users' files, as they saved them.

`formats` turns bytes into cells, and `parsing` reads cells as numbers, names and times. `layouts` finds the table among
the cells and makes a record of each value. `assembly` puts the records on a calendar, as a panel. Each imports only
from those before it. `read_data` and `read_future` are the ways in.
"""
