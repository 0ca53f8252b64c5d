; RUN: llc -global-isel -global-isel-abort=2 < %s
; GlobalISel on a getelementptr over a scalable type.
target triple = "aarch64-unknown-linux-gnu"

define ptr @f(ptr %p) "target-features"="+sve2" {
  %next = getelementptr <vscale x 8 x i8>, ptr %p, i64 1
  ret ptr %next
}
