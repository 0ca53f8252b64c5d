target triple = "aarch64-unknown-linux-gnu"

define void @f() nounwind "aarch64_pstate_sm_enabled" "aarch64_new_za" "target-features"="+sme,+sve" {
  %masks = alloca <vscale x 16 x i1>, i32 260
  call void @g()
  %mask = load volatile <vscale x 16 x i1>, ptr %masks
  ret void
}

declare void @g() nounwind
