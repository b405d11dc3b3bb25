func.func @assignments(%0: i64 loc("a"("ir_samples/driver/sum.sv":2:12)), %1: i64 loc("b"("ir_samples/driver/sum.sv":2:16)), %2: i64 loc("c"("ir_samples/driver/sum.sv":2:20)), %3: i64 loc("d"("ir_samples/driver/sum.sv":2:24)), %4: i64 loc("e"("ir_samples/driver/sum.sv":2:28))) -> (i64) {
  %5 = arith.addi %0, %1 : i64 loc("ir_samples/driver/sum.sv":2:14)
  %6 = arith.addi %5, %2 : i64 loc("ir_samples/driver/sum.sv":2:18)
  %7 = arith.addi %6, %3 : i64 loc("ir_samples/driver/sum.sv":2:22)
  %8 = arith.addi %7, %4 : i64 loc("ir_samples/driver/sum.sv":2:26)
  func.return %8 : i64 loc("ir_samples/driver/sum.sv":2:1)
} loc("ir_samples/driver/sum.sv":2:1)
