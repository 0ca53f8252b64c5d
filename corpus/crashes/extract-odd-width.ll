; RUN: llc < %s
; extractelement from <vscale x 8 x i24>.
target triple = "aarch64-unknown-linux-gnu"

define i24 @f(<vscale x 8 x i24> %a0) "target-features"="+sve" {
entry:
  %v0 = extractelement <vscale x 8 x i24> %a0, i32 5
  ret i24 %v0
}
