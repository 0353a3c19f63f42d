#!/usr/bin/env python
from fludetector.cli import main

if __name__ == "__main__":
    main()
