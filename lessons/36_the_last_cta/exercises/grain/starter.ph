kernel correct(raw: tensor<f32>[32, 32], error: tensor<f32>[32, 1], out: tensor<f32>[32, 32]) {
  // TODO: the same result, with no extra memory lines.
  let day = ctx.block.x
  out[:, day :+ 1] = raw[:, day :+ 1] - error[:, :]
}
