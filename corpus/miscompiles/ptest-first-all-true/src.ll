target triple = "aarch64-unknown-linux-gnu"

define i1 @f(<vscale x 16 x i1> %pg) "target-features"="+sve" {
  %first = call i1 @llvm.aarch64.sve.ptest.first.nxv16i1(<vscale x 16 x i1> %pg, <vscale x 16 x i1> splat (i1 true))
  ret i1 %first
}
