target triple = "aarch64-linux-gnu"

define i64 @parity(<vscale x 2 x i64> %x) "target-features"="+sve" {
  %r = call i64 @llvm.aarch64.sve.eorv.nxv2i64(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x i64> %x)
  ret i64 %r
}
