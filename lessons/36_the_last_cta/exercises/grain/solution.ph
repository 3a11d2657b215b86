kernel correct(raw: tensor<f32>[32, 32], error: tensor<f32>[32, 1], out: tensor<f32>[32, 32]) {
  let station = ctx.block.x
  out[station :+ 1, :] = raw[station :+ 1, :] - error[station, 0]
}
