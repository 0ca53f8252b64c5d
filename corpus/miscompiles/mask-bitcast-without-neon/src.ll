target triple = "aarch64-unknown-linux-gnu"

define i16 @f(<16 x i8> %v) "aarch64_pstate_sm_compatible" {
  %negative = icmp slt <16 x i8> %v, zeroinitializer
  %bits = bitcast <16 x i1> %negative to i16
  ret i16 %bits
}
