f:
  ldr q0, [x1]
  str q0, [x0]
  ret
