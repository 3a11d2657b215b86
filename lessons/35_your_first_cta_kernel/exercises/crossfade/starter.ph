@autotune(SPAN in [32, 1024])
kernel crossfade(old: tensor<f32>[N], new: tensor<f32>[N], out: tensor<f32>[N]) {
  // TODO: find this CTA's span, and store its part of the fade.
}
