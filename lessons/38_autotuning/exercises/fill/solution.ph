@autotune(SPAN in [256])
@aligned(N = SPAN)
@launch(64)
kernel square(x: tensor<f32>[N], out: tensor<f32>[N]) {
  let first = SPAN * ctx.block.x
  out[first :+ SPAN] = x[first :+ SPAN] * x[first :+ SPAN]
}
