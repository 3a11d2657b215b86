@autotune(SIDE in [8, 32])
kernel motion(film: tensor<f32>[FRAMES, H, W], moved: tensor<f32>[FRAMES, H, W]) {
  // TODO: this CTA's square of frame ctx.block.z.
}
