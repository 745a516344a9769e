"""Find the table in a file. What kind of values each column holds is decided elsewhere."""

from ifthen.data.files.layout import Cells, Layout
from ifthen.data.files.reader import open_parquet, read_cells

__all__ = ["Cells", "Layout", "open_parquet", "read_cells"]
