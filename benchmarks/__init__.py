"""Measure ifthen and its peers on the same splits in the same run."""


class BenchmarkError(Exception):
    """Something that the person running the benchmarks has to put right."""
