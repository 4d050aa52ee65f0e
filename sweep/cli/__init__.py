"""The command line and the dashboard, as a thin shell on the Python API."""
