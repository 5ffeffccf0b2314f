"""Prints the milliseconds of CPU time that icepool takes on one roll, and the roll's mean."""

import sys
import time

from icepool import d

ROLLS = {
    "100d6": lambda: 100 @ d(6),
    "20d10kh10": lambda: d(10).highest(20, 10),
    "50d20kh5": lambda: d(20).highest(50, 5),
    # The least depth that leaves under 1e-12 of a die's tail.
    "10d6!": lambda: 10 @ d(6).explode(depth=15),
}

roll = ROLLS[sys.argv[1]]
start = time.process_time()
mean = float(roll().mean())
print((time.process_time() - start) * 1e3, mean)
