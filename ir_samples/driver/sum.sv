// inputs: 1 20 300 4000 -50000
assign o = a + b + c + d + e;
