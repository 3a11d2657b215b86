format: jb-book
root: book/welcome
parts:
  - caption: Using the course
    chapters:
      - file: book/setup
      - file: book/exercises
      - file: book/teaching
  - caption: Reference
    chapters:
      - file: book/reference/widgets
