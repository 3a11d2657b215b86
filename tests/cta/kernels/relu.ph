@autotune(SPAN in [64, 256])
@launch(64, 2, 32)
kernel relu(x: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = program_id(0) * SPAN
  out[first : first + SPAN] = max(0.0, x[first :+ SPAN])
}
