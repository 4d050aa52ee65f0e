"""Users' files, as they saved them.

A format gives a `Table`, its layout gives `Records`, and the records that are kept are assembled into a panel.
"""
