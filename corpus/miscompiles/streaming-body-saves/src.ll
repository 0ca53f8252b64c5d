target triple = "aarch64-unknown-linux-gnu"

define void @f() nounwind "aarch64_pstate_sm_body" "target-features"="+sme,+sve" {
  %slot = alloca <vscale x 16 x i1>
  store volatile <vscale x 16 x i1> zeroinitializer, ptr %slot
  ret void
}
