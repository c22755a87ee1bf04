"""Reports from sparsemark's result files.

The `sparsemark-report` command is the only public interface. Every module here is private and may change.
"""

__version__ = "0.1.0"
