@autotune(SPAN in [32, 1024])
kernel warmest(degrees: tensor<f32>[1, N], peaks: tensor<f32>[1, CTAS]) {
  let first = SPAN * ctx.block.x
  var part = degrees[:, first :+ SPAN]
  // TODO: replace the masked elements with something that cannot win.
  peaks[:, ctx.block.x :+ 1] = rowmax(part)
}
