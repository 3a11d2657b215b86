@autotune(SPAN in [256])
// TODO: promise what you know about N, and choose the number of GPU threads.
@launch(32)
kernel square(x: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  out[first :+ SPAN] = x[first :+ SPAN] * x[first :+ SPAN]
}
