"""The processes in which judges run, on this machine or on a Dask cluster."""
