@autotune(SPAN in [32, 1024])
kernel limiter(limit: f32, sound: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  // TODO: this is relu. Keep the samples from -limit to limit instead.
  out[first :+ SPAN] = max(0.0, sound[first :+ SPAN])
}
