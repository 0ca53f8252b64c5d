target triple = "aarch64-unknown-linux-gnu"

define <4 x i32> @f(float %x) "aarch64_pstate_sm_enabled" "target-features"="+sme2" {
  %one = insertelement <4 x float> poison, float %x, i64 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %whole = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float> %all)
  ret <4 x i32> %whole
}
