; SINCE: 19
; A printed pipeline keeps its parameters, and can be run again.
; RUN: print() { %opt -passes="$1" -print-pipeline-passes -disable-verify -disable-output %s; }
; RUN: print "$(print 'print<adds;json>,function(add-to-sub<mutate;site=2>)')" | FileCheck %s
; CHECK: print<adds><json>,function(add-to-sub<mutate;site=2>)
