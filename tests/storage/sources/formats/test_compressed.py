import bz2
import gzip
import io
import lzma
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pytest

TEXT = b"t,y\n1,5\n2,6\n"


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("sales.csv.gz", gzip.compress(TEXT)),
        ("sales.csv.BZ2", bz2.compress(TEXT)),
        ("sales.xz", lzma.compress(TEXT)),
        ("sales.csv.zip", zipped({"../export/a.csv": TEXT, "__MACOSX/._a.csv": "x", "README.txt": "x"})),
        ("sales.zip", zipped({"a.parquet": pd.read_csv(io.BytesIO(TEXT)).to_parquet()})),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_compressed_file_reads_like_the_plain_one(read, name, data):
    found = read(data, name=name)
    assert (found.name, list(found.panel.values)) == ("sales", [5, 6])


def test_refusals(refusal, monkeypatch):
    assert '"a.csv", "b.csv"' in refusal(zipped({"a.csv": TEXT, "b.csv": TEXT}), name="a.zip")
    assert "cannot be unpacked" in refusal(gzip.compress(TEXT)[:-9], name="a.csv.gz")
    assert "a.bz2" in refusal(TEXT, name="a.bz2")
    monkeypatch.setattr("lstmsweep.storage.sources.formats.compressed.MAX_FILE_BYTES", 1000)
    assert "limit of 1,000" in refusal(gzip.compress(TEXT * 100), name="a.csv.gz")
    assert "limit of 1,000" in refusal(zipped({"a.csv": TEXT * 100}), name="a.zip")
