"""Text lists, CSV files and workbooks."""
