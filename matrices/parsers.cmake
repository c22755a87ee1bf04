# The sources that read outside bytes, with what they need. tests/fuzz compiles them too, instrumented.
set(SPARSEMARK_PARSERS
  collection/index.cpp
  generate/options.cpp
  generate/values.cpp
  read/boeing.cpp
  read/compressed_lines.cpp
  read/csr_text.cpp
  read/foam.cpp
  read/formats.cpp
  read/fortran_fields.cpp
  read/kept_pipes.cpp
  read/market_entries.cpp
  read/matrix_market.cpp
  read/metis.cpp
  read/number_list.cpp
  read/text_file.cpp
  support/assemble.cpp
  support/limits.cpp
  support/parallel.cpp
  support/text.cpp)
list(TRANSFORM SPARSEMARK_PARSERS PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
