"""Each chart is one set of columns, from which its figure, its table and its CSV all come."""
