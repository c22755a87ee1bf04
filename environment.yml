# All that building sparsemark and drawing its report need, but for Kokkos. See docs/installing.md.
name: sparsemark
channels: [conda-forge, nodefaults]
dependencies:
  - cxx-compiler
  - binutils
  - cmake >=3.25
  - ninja
  - pkg-config
  - benchmark
  - cli11
  - fmt
  - nlohmann_json
  - tomlplusplus
  - libhwloc
  - libxml2-devel  # hwloc.pc requires it
  - libarchive
  - libmatio
  - zlib
  - libcurl
  - openssl
  - gtest
  - python >=3.10
  - pip
  - jinja2
  - matplotlib-base
  - numpy
  - scipy
  - jsonschema
  - pyamg
  - pytest
