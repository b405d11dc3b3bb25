// inputs: 7 -2 3 5 -11 4
# An output may be read above its assignment.
assign mean = (cubic + x) / count;
assign cubic = ((c3 * x + c2) * x + c1) * x + c0;
assign digit = -cubic % 10;
