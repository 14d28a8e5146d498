# All that building and testing needs, for people without root: see docs/building.md.
name: reprise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - libboost-devel >=1.81
  - flatbuffers
  - cli11
  - spdlog
  - tomlplusplus
  - xxhash
  - zstd
  - libsodium
  - libcurl
  - catch2 >=3
  - benchmark
  - nodejs >=18
  - python >=3.11
  - python-flatbuffers
  - numpy
  - pyjwt
  - pyyaml
