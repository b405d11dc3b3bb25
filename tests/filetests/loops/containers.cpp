// The standard library's containers and generators keep in memory what a loop needs in registers.
// SINCE: 15
// RUN: clang++ -O0 %s -o %t.plain
// RUN: %clang --driver-mode=g++ -O2 -Rpass=rebalance-adds %s -o %t 2>&1 | FileCheck %s
// RUN: diff <(%t) <(%t.plain)
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

__attribute__((noinline)) void undo_deltas(std::vector<uint8_t> &v) {
  // CHECK-DAG: containers.cpp:[[@LINE+1]]:{{.*}} blocked loop{{.*}} if no store reaches its bounds
  for (size_t i = 1; i < v.size(); i++) v[i] += v[i - 1];
}

__attribute__((noinline)) void fill(std::vector<uint8_t> &v, std::minstd_rand &generator) {
  // CHECK-DAG: containers.cpp:[[@LINE+1]]:{{.*}} blocked loop
  for (size_t i = 0; i < v.size(); i++) v[i] = generator();
}

int main() {
  std::minstd_rand generator;
  for (size_t n = 0; n < 700; n++) {
    std::vector<uint8_t> v(n);
    fill(v, generator);
    undo_deltas(v);
    for (uint8_t byte : v) std::printf("%d\n", byte);
  }
}
