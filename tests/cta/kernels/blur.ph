// A centred 3 x 3 mean, which reads zeros beyond every edge.
@autotune(SIDE in [8, 16])
kernel blur(sharp: tensor<f32>[H, W], soft: tensor<f32>[H, W]) {
  let y = SIDE * ctx.block.y
  let x = SIDE * ctx.block.x
  var sum: tile<f32>[SIDE, SIDE] = 0.0
  for dy in range(-1, 2) {
    for dx in range(-1, 2) {
      sum += sharp[y + dy :+ SIDE, x + dx :+ SIDE]
    }
  }
  soft[y :+ SIDE, x :+ SIDE] = sum / 9.0
}
