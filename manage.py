#!/usr/bin/env python
from shop.project.cli import main

if __name__ == "__main__":
    main()
