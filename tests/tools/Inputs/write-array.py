"""write-array.py FILE DESCR SHAPE VALUE...: appends an array of numpy.save to FILE."""

import struct
import sys

path, descr, shape, *values = sys.argv[1:]
header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape},), }}\n"
with open(path, "ab") as file:
    file.write(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode())
    file.write(struct.pack(f"<{len(values)}i", *map(int, values)))
