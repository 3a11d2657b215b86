"""Reading what a learner or a class hands in, and the roster that lists them."""
