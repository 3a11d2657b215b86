@autotune(ROWS in [4], WIDTH in [64])
kernel softmax(x: tensor<f32>[R, C], out: tensor<f32>[R, C]) {
  let top = ROWS * ctx.block.x
  var scores = where(iota(1) < C, x[top :+ ROWS, 0 :+ WIDTH], -1e30)
  scores = exp(scores - rowmax(scores))
  out[top :+ ROWS, 0 :+ WIDTH] = scores / rowsum(scores)
}
