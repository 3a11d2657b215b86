kernel volume(x: tensor<f32>[D, H, W], out: tensor<f32>[D, H, W]) {
  let z = 2 * ctx.block.z
  let y = 4 * ctx.block.y
  let part = out[z :+ 2, y :+ 4, 8 * ctx.block.x :+ 8]
  part[:, :, :] = x[z :+ 2, y :+ 4, 8 * ctx.block.x :+ 8] + f32(100 * (z + iota(0)) + y + iota(1))
}
