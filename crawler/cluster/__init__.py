"""Executors on the workers of a Dask cluster. No other package knows of Dask."""
