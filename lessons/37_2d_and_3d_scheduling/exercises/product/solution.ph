@autotune(SIDE in [8, 32])
kernel product(a: tensor<f32>[M, K], b: tensor<f32>[K, N], c: tensor<f32>[M, N]) {
  let row = SIDE * ctx.block.y
  let column = SIDE * ctx.block.x
  var square: tile<f32>[SIDE, SIDE] = 0.0
  for k in range(0, K, SIDE) {
    // Masked elements are zeros, which add nothing to a sum of products.
    square += dot(a[row :+ SIDE, k :+ SIDE], b[k :+ SIDE, column :+ SIDE])
  }
  c[row :+ SIDE, column :+ SIDE] = square
}
