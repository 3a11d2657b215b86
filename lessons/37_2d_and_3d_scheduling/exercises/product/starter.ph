@autotune(SIDE in [8, 32])
kernel product(a: tensor<f32>[M, K], b: tensor<f32>[K, N], c: tensor<f32>[M, N]) {
  // TODO: this CTA's square of the product.
}
