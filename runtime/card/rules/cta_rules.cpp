// Mistakes in CTA kernels. komorebi.cta finds them in the coverage that the kernel records, so they
// are named on an attached card too.
#include "card/findings.hpp"

namespace km {
namespace {

constexpr const char* kCtaTopic = "CTA kernels";

const Rule kNeverStored{
    kCtaTopic,
    {"cta-never-stored", Severity::kWarning, 37, "some elements of an output are never stored",
     "A tensor that the kernel stores to has elements that no CTA stored.",
     "they keep whatever they held before.",
     "round the grid up, to ceil(extent / a CTA's share) on each axis with x first, and issue "
     "every grid slice."}};
const Rule kNoValue{
    kCtaTopic,
    {"cta-no-value", Severity::kWarning, 37, "a patch is used before it has a value",
     "An element of a patch that was declared without a value, and not assigned since, decides a "
     "condition, a range or a subscript, or goes into what is stored to a tensor. Elements that "
     "a mask or a `where` leaves out need no value.",
     "the element is NaN, or the least integer. On a GPU it is whatever shared memory held, which "
     "may even be 0.",
     "give the patch a value where it is declared, as in `var total: tile<f32>[8, 8] = 0.0`, or "
     "assign every element that is used, on every path."}};
const Rule kStoredTwice{
    kCtaTopic,
    {"cta-stored-twice", Severity::kError, 35, "two CTAs store to one element",
     "The slices that two CTAs store to overlap.",
     "CTAs run in no fixed order, so either value may be the one that stays.",
     "start each CTA's slice at its ctx.block position times the slice's length, and give the "
     "grid no axis that the kernel ignores."}};
const Rule kReadRace{kCtaTopic,
                     {"cta-read-race", Severity::kError, 37, "one CTA reads what another stores",
                      "An element is loaded by one CTA and stored by another, in the same launch.",
                      "CTAs run in no fixed order, so it may read the old value or the new one.",
                      "store to a second tensor, or split the work into two launches."}};
const Rule kOutOfRange{
    kCtaTopic,
    {"cta-out-of-range", Severity::kError, 36, "a point is out of range",
     "A subscript that is a single index lies outside its tensor, view or patch.",
     "a point has no mask, so it reads or overwrites something else.",
     "test the index with `if`, or use the slice `i :+ 1`, which is masked."}};
const Rule kUnmasked{
    kCtaTopic,
    {"cta-unmasked", Severity::kWarning, 36, "a slice overhangs a dimension that has no mask",
     "A slice runs past the end of a dimension that `@aligned` names.",
     "nothing goes wrong, but on a GPU it reads or overwrites whatever lies beyond.",
     "promise a multiple of the slice's length and launch no spare CTAs, or remove the @aligned."}};
const Rule kShape{
    kCtaTopic,
    {"cta-shape", Severity::kError, 36, "two slices have different lengths",
     "Lengths that are known only when the kernel runs turn out to differ in one statement.",
     "the shorter slice is read past its end.",
     "give both the same length. An axis stretches only if it is written with the length 1."}};
const Rule kArithmetic{
    kCtaTopic,
    {"cta-arithmetic", Severity::kError, 36, "this integer has no sensible result",
     "A scalar integer divisor is 0, or a `range` has a step below 1.",
     "a division gives an arbitrary number, and the loop never ends.",
     "test the value with `if` first, and check the arguments' order."}};
const Rule kSliceSize{
    kCtaTopic,
    {"cta-slice-size", Severity::kError, 36, "a statement's slices do not fit in L1",
     "Slices whose lengths are known only when the kernel runs need more than 1,280 KB together.",
     "the launch is refused too.",
     "loop over the extent in slices of a constant length, or share it among more CTAs."}};
const Rule kTooManySteps{
    kCtaTopic,
    {"cta-too-many-steps", Severity::kError, 38, "the launch has too many steps to record",
     "A core has filled its share of the coverage log.", "the launch is refused too.",
     "look for a loop that never ends. If there is none, use larger slices or smaller tensors."}};

}  // namespace
}  // namespace km
