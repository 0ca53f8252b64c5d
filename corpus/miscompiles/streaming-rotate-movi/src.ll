target triple = "aarch64-unknown-linux-gnu"

define <vscale x 4 x i32> @f(<vscale x 4 x i32> %v) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
  %rotated = call <vscale x 4 x i32> @llvm.fshl.nxv4i32(<vscale x 4 x i32> %v, <vscale x 4 x i32> %v, <vscale x 4 x i32> splat (i32 7))
  ret <vscale x 4 x i32> %rotated
}
