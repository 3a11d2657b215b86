format: jb-book
root: book/welcome
parts:
  - caption: Part 1. One core
    chapters:
      - file: lessons/01_a_first_look/a_first_look
      - file: lessons/02_your_notebook_and_your_card/your_notebook_and_your_card
      - file: lessons/03_the_card/the_card
      - file: lessons/04_hello_core/hello_core
      - file: lessons/05_commands/commands
      - file: lessons/06_a_result/a_result
      - file: lessons/07_arguments/arguments
      - file: lessons/08_handlers/handlers
      - file: lessons/09_many_commands/many_commands
      - file: lessons/10_when_it_goes_wrong/when_it_goes_wrong
  - caption: Part 2. Many cores
    chapters:
      - file: lessons/11_core_groups/core_groups
      - file: lessons/12_partitions/partitions
      - file: lessons/13_the_leader/the_leader
      - file: lessons/14_placing_groups/placing_groups
  - caption: Problems for Part 2
    chapters:
      - glob: lessons/problems/01_*/*
  - caption: Part 3. Data
    chapters:
      - file: lessons/15_tiles_and_tensors/tiles_and_tensors
      - file: lessons/16_reading_from_dram/reading_from_dram
      - file: lessons/17_writing_to_dram/writing_to_dram
      - file: lessons/18_the_three_kernels/the_three_kernels
      - file: lessons/19_circular_buffers/circular_buffers
      - file: lessons/20_computing_on_a_tile/computing_on_a_tile
      - file: lessons/21_the_matrix_unit/the_matrix_unit
      - file: lessons/22_the_vector_unit_and_number_formats/the_vector_unit_and_number_formats
      - file: lessons/23_a_whole_map_on_both_movers/a_whole_map_on_both_movers
  - caption: Problems for Part 3
    chapters:
      - glob: lessons/problems/0[2-4]_*/*
  - caption: Part 4. Cores talking
    chapters:
      - file: lessons/24_the_noc_and_semaphores/the_noc_and_semaphores
      - file: lessons/25_ports_and_reduce/ports_and_reduce
      - file: lessons/26_broadcast/broadcast
  - caption: Part 4, continued (elective)
    chapters:
      - file: lessons/27_routed_messages/routed_messages
      - file: lessons/28_back_pressure/back_pressure
      - file: lessons/29_graphs_of_commands/graphs_of_commands
  - caption: Problems for Part 4
    chapters:
      - glob: lessons/problems/0[5-7]_*/*
  - caption: Part 5. X280 threads (elective)
    chapters:
      - file: lessons/30_hello_thread/hello_thread
      - file: lessons/31_a_thread_submits/a_thread_submits
      - file: lessons/32_twelve_cores_and_shared_memory/twelve_cores_and_shared_memory
      - file: lessons/33_x280_ports/x280_ports
      - file: lessons/34_the_pull/the_pull
  - caption: Part 6. Grids of CTAs (elective)
    chapters:
      - file: lessons/35_your_first_cta_kernel/your_first_cta_kernel
      - file: lessons/36_the_last_cta/the_last_cta
      - file: lessons/37_2d_and_3d_scheduling/2d_and_3d_scheduling
      - file: lessons/38_autotuning/autotuning
  - caption: Part 7. Practice
    chapters:
      - file: lessons/39_measuring/measuring
      - file: lessons/40_finding_a_bug/finding_a_bug
      - file: lessons/41_a_matrix_product_on_the_whole_grid/a_matrix_product_on_the_whole_grid
      - file: lessons/42_softmax_and_on_to_tt_metalium/softmax_and_on_to_tt_metalium
  - caption: Problems for Part 7
    chapters:
      - glob: lessons/problems/0[89]_*/*
      - glob: lessons/problems/1[0-2]_*/*
  - caption: Using the course
    chapters:
      - file: book/setup
      - file: book/elsewhere
      - file: book/exercises
      - file: book/teaching
      - file: book/attached-card
      - file: book/own-kernel
      - file: book/status
  - caption: Reference
    chapters:
      - file: book/glossary
      - file: book/reference/host
      - file: book/reference/modules
      - file: book/reference/calls
      - file: book/reference/sfpi
      - file: book/reference/names
      - file: book/reference/wheel-kernels
      - file: book/reference/sharding
      - file: book/reference/rules
      - file: book/reference/races
      - file: book/reference/history
      - file: book/reference/cores-talking
      - file: book/reference/cta
      - file: book/reference/x280
      - file: book/reference/widgets
      - file: book/reference/debugger
      - file: book/reference/profile
      - file: book/reference/kmr
      - file: book/reference/numbers
      - file: book/reference/timing
      - file: book/reference/speed
      - file: book/internals
      - file: book/web-internals
