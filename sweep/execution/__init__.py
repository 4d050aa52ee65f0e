"""Where jobs run: local workers or Dask, with retries and interrupts."""
