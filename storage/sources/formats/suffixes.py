"""The formats that the end of a file's name promises. Any other name is that of a text file."""

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
COMPRESSED = (".zip", ".gz", ".bz2", ".xz")
OTHER_FORMATS = (
    *COMPRESSED,
    *(".zst", ".7z", ".tar", ".tgz"),
    *(".json", ".jsonl", ".ndjson", ".xml", ".yaml", ".yml", ".toml"),
    *(".html", ".htm", ".pdf", ".docx", ".numbers", ".png", ".jpg", ".svg"),
    *(".feather", ".arrow", ".orc", ".avro", ".pkl", ".pickle", ".npy", ".npz", ".h5", ".hdf5", ".nc"),
    *(".db", ".sqlite", ".duckdb", ".rds", ".rdata", ".dta", ".sav", ".mat"),
)
"""Formats that hold no table that is read or written. A compressed file is unpacked before this is asked."""
