import warnings

import pytest

from ifthen.data.files import Layout, read_cells
from ifthen.messages import Remark


class Reading:
    """What reading a file gave, with the remarks that were made."""

    def __init__(self, path, **layout):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", Remark)
            self.table, self.named, _ = read_cells(path, Layout(**layout))
        self.columns = self.table.to_pydict()
        self.remarks = [str(warning.message) for warning in caught]


@pytest.fixture(scope="session")
def read_path():
    return Reading


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Write text or bytes to a file and read it."""
    folder = tmp_path_factory.mktemp("files")

    def write_and_read(content, name="table.csv", **layout):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Reading(path, **layout)

    return write_and_read
