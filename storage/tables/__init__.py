"""The tables that we write: forecasts and clean data, as CSV, TSV, Parquet or a workbook."""
