format: jb-book
root: book/welcome
parts:
  - caption: Part 3. Data
    chapters:
      - file: lessons/15_tiles_and_tensors/tiles_and_tensors
      - file: lessons/16_reading_from_dram/reading_from_dram
      - file: lessons/17_writing_to_dram/writing_to_dram
      - file: lessons/20_computing_on_a_tile/computing_on_a_tile
  - caption: Using the course
    chapters:
      - file: book/setup
      - file: book/exercises
      - file: book/teaching
      - file: book/attached-card
  - caption: Reference
    chapters:
      - file: book/reference/numbers
      - file: book/reference/host
      - file: book/reference/calls
      - file: book/reference/cores-talking
      - file: book/reference/cta
      - file: book/reference/rules
      - file: book/reference/timing
      - file: book/reference/widgets
      - file: book/internals
