target triple = "aarch64-unknown-linux-gnu"

define i16 @f(<4 x i16> %a) nounwind sspreq "aarch64_pstate_sm_body" "target-features"="+sme,+sve" {
  %sum = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %a)
  ret i16 %sum
}
