"""Which columns of an ARFF file are labels: Mulan lists them in XML, and MEKA counts them."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa

from ifthen.data.files.arff import RELATION
from ifthen.data.files.source import plain_path, read_bytes
from ifthen.messages import IfthenError, find_name

_COUNT = re.compile(r"(?:^|[\s:])-[Cc]\s+(-?\d+)")
_PART = re.compile(r"(?i)[-_.](train|training|test|tra|tst|val|valid|validation)\d*$")


def declared_labels(path: Path, cells: pa.Table, xml: Path | None = None) -> list[str]:
    """Without `xml`, the XML file beside it or else its own header says; or there are none."""
    names, relation = cells.column_names, (cells.schema.metadata or {}).get(RELATION)
    chosen = xml or (_xml_beside(path.expanduser()) if relation is not None else None)
    listed = {find_name(name, names) for name in _listed(chosen)} if chosen else set()
    if xml and not listed:
        raise IfthenError(f'{xml.name} lists no labels, as in <label name="sport"></label>.')
    # Mulan's own files may keep a count from before their labels were moved to the end.
    counted = _COUNT.search(relation.decode()) if relation and not listed else None
    if counted is None:
        return [name for name in names if name in listed]
    n_labels = int(counted[1])
    if not 0 < abs(n_labels) < len(names):
        raise IfthenError(f"{path.name} says -C {n_labels}, but has {len(names):,} columns.")
    return list(names[:n_labels] if n_labels > 0 else names[n_labels:])


def _xml_beside(path: Path) -> Path | None:
    stem = plain_path(path).stem
    places = (path.with_name(f"{name}.xml") for name in (stem, _PART.sub("", stem)))
    return next((place for place in places if place.is_file()), None)


def _listed(xml: Path) -> list[str]:
    try:
        root = ElementTree.fromstring(read_bytes(xml.expanduser()))
    except ElementTree.ParseError as error:
        raise IfthenError(f"{xml.name} is not well-formed XML: {error}.") from None
    return [name for label in root.iterfind(".//{*}label") if (name := label.get("name"))]
