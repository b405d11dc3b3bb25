; RUN: %opt -passes='dot-dfg<multipliers=1>' -disable-output %s 2>&1 | FileCheck --check-prefix=LOG %s
; LOG: Writing 'dfg.hash.dot'...
; RUN: FileCheck %s < dfg.hash.dot

; CHECK:     label=<<b>@hash</b>: 3 cycles in 3 blocks>
; CHECK:     [[H:op[0-9_]+]] [label=<φ %h>
; CHECK:     [[NEXT:op[0-9_]+]] -> [[H]] [color="#7c3aed", style=dashed
; CHECK:     [[MUL:op[0-9_]+]] [label=<<b>%m = mul 31</b><br/>{{.*}}multiplier 1{{.*}} color="#dc2626"
; CHECK:     [[MUL]]_held [label="32"
; CHECK:     [[LOAD:op[0-9_]+]] [label=<<b>%c = load</b><br/>{{.*}}, fillcolor="#d1fae5"];
; CHECK:     [[LOAD]]_held [label="8"
; CHECK:     [[NEXT]] [label=<<b>%next = add</b>
; CHECK:     [[MUL]]_held -> [[NEXT]] [color="#dc2626"
; CHECK:     [[LOAD]]_held -> [[NEXT]] [color="#9ca3af"
; CHECK:     rank=same; {{.*}}"cycle 1"{{.*}}; [[MUL]]; [[LOAD]] }
; CHECK:     rank=same; {{.*}}"cycle 2"{{.*}}; [[MUL]]_end }
; CHECK:     rank=same; {{.*}}"cycle 3"{{.*}}; [[NEXT]] }
define i32 @hash(ptr %p, i1 %again) {
entry:
  br label %loop
loop:
  %h = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = mul i32 %h, 31
  %c = load i8, ptr %p
  %wide = zext i8 %c to i32
  %next = add i32 %m, %wide
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; A value can also come round through memory.
; RUN: FileCheck --check-prefix=MEMORY %s < dfg.counter.dot
; MEMORY: [[LOAD:op[0-9_]+]] [label=<<b>%old = load</b>
; MEMORY: [[STORE:op[0-9_]+]] -> [[LOAD]] [color="#7c3aed", style=dashed
; MEMORY: [[STORE]] [label=<<b>store</b>
define void @counter(ptr %p) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %loop
}

; Names stay text: each function has its own file in this folder, and Graphviz shows what IR does.
; RUN: [[ $(ls dfg.*.dot | wc -l) == 7 ]]
; RUN: for file in dfg.*.dot; do dot -Tsvg "$file" 2>> warnings; done > all.svg
; RUN: not test -s warnings
; RUN: FileCheck --check-prefix=TEXT %s < all.svg
; TEXT-DAG: >@&quot;../a/\22];&lt;b&gt;&amp;amp;&quot;<
; TEXT-DAG: >%&quot;\\N\0A&lt;/b&gt;&quot;<
define i32 @"../a/\22];<b>&amp;"(i32 %"\5CN\0A</b>") {
  %"\22" = add i32 %"\5CN\0A</b>", 1
  ret i32 %"\22"
}

define void @0() {
  ret void
}

define void @"0"() {
  ret void
}

define void @"\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF"() {
  ret void
}

define void @"\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FF\FE"() {
  ret void
}

; RUN: rm dfg.hash.dot && mkdir dfg.hash.dot
; RUN: not %opt -passes=dot-dfg -disable-output %s 2>&1 | grep "^error: espalier: dot-dfg: cannot write"
